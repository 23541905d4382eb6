"""Runs the benchmarks one after another, and prints each figure beside its target: python -m bench"""

import argparse
import json
import os
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import django

from bench import roster, startup
from bench.rooms.learner import BenchFailed
from bench.table import HEADING, Figure, Target
from opencompletion.launch import python_env

GRADING = "Grading needs the built-in model and labelled answers: ./manage.py bench_grading CASES.csv [--examples CSV]"


def _records(*arguments: str) -> Iterator[dict[str, Any]]:
    """The JSON lines that a module prints. It has a process of its own, since it sets Django up in its own way."""
    command = [sys.executable, "-m", *arguments, "--json"]
    with subprocess.Popen(command, env=os.environ | python_env(), stdout=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stdout or ():
                if line.startswith("{"):
                    yield json.loads(line)
                else:
                    print(line, end="", file=sys.stderr)
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        raise BenchFailed(f"It exited with {process.returncode}.")


def _rooms(scenario: str) -> Iterator[Figure]:
    for record in _records("opencompletion", "bench_rooms", scenario):
        for name, rounds in record["rounds"].items():
            levels = record["targets"].get(name)
            yield Figure(name, rounds, Target(**levels) if levels else None, record.get("learners", 0))


def _records_of_a_school(scale: int) -> Iterator[Figure]:
    for record in _records("bench.school", "--scale", str(scale)):
        if "error" in record:
            print(f"{record['name']} failed: {record['error']}", file=sys.stderr)
        else:
            must = record["target_ms"]
            yield Figure(f"{record['name']} (ms)", [record["ms"]], Target("none", must) if must else None)


def _editor(scale: int) -> Iterator[Figure]:
    from bench import editor  # Only a development install has its browser.

    return editor.figures(scale)


def _unsized() -> dict[str, Callable[[], Iterator[Figure]]]:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
    django.setup()
    from bench.rooms.scenarios import SCENARIOS

    return {**{name: partial(_rooms, name) for name in SCENARIOS}, "startup": startup.figures}


SIZED: dict[str, Callable[[int], Iterator[Figure]]] = {
    "editor": _editor,
    "roster": roster.figures,
    "records": _records_of_a_school,
}


def run(benchmarks: dict[str, Callable[[], Iterator[Figure]]]) -> list[str]:
    """Gives the names of those that could not run. A missed target is only reported."""
    failed: list[str] = []
    met: Counter[str] = Counter()
    print(HEADING, flush=True)
    for name, figures in benchmarks.items():
        try:
            for figure in figures():
                print(replace(figure, name=f"{name}: {figure.name}"), flush=True)
                met[figure.meets] += 1
        except Exception as error:
            print(f"{name} could not run. {type(error).__name__}: {error}", flush=True)
            failed.append(name)
    print(f"\nMusts met: {met['must'] + met['goal']}. Missed: {met['neither']}. Goals met: {met['goal']}.")
    if failed:
        print(f"Could not run: {', '.join(failed)}.")
    return failed


def main() -> None:
    unsized = _unsized()
    names = [*unsized, *SIZED, "grading"]
    parser = argparse.ArgumentParser(
        "python -m bench", description=__doc__, epilog="records has the pages, the exports and a correction."
    )
    parser.add_argument("--only", nargs="+", choices=names, metavar="NAME", help=", ".join(names))
    parser.add_argument("--scale", type=int, default=1, help=f"run {', '.join(SIZED)} at this many times the size")
    options = parser.parse_args()
    if options.scale < 1:
        parser.error("--scale takes 1 or more.")
    chosen = options.only or (names if options.scale == 1 else list(SIZED))
    if options.scale > 1 and set(chosen) - set(SIZED):
        parser.error(f"--scale is only for {', '.join(SIZED)}. For a larger room, use bench_rooms --learners.")
    every = unsized | {name: partial(figures, options.scale) for name, figures in SIZED.items()}
    benchmarks = {name: every[name] for name in chosen if name in every}
    # However this is stopped, it stops what it started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        failed = run(benchmarks) if benchmarks else []
    except KeyboardInterrupt:
        sys.exit("The benchmarks were stopped.")
    if "grading" in chosen:
        print(GRADING)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
