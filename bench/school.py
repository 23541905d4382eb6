"""Times the main pages, the exports and a correction in a made-up school: python -m bench.school [--scale 10]"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import django

from opencompletion.launch import SETTINGS

HEADINGS = ("ms", "CPU ms", "queries", "first ms", "first queries", "memory MB", "target ms")


class Stopwatch:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.timed = self.missed = self.failed = 0

    def show(self, name: str, work: Callable[[], object], target_ms: float | None, *, long: bool = False) -> None:
        """Work that is `long` is done once. Other work is done once more beforehand, which is its first visit."""
        if self.options.only.casefold() not in name.casefold():
            return
        try:
            first, *later = [_timed(work) for _ in range(1 if long else self.options.repeats + 1)]
            memory = _peak_mb(work) if long and self.options.memory else None
        except Exception as error:
            self.failed += 1
            self._say({"name": name, "error": repr(error)}, f"{name:<52} FAILED: {error!r}")
            return
        ms, cpu_ms, queries = map(statistics.median_low, zip(*later or [first], strict=True))
        missed = target_ms is not None and ms > target_ms
        self.timed, self.missed = self.timed + 1, self.missed + missed
        figures: dict[str, Any] = {
            "ms": ms,
            "cpu_ms": cpu_ms,
            "queries": queries,
            "first_ms": first[0],
            "first_queries": first[2],
        }
        figures |= {"memory_mb": memory, "target_ms": target_ms}
        cells = "".join(f"{'-' if each is None else round(each):>14}" for each in figures.values())
        self._say({"name": name, **figures}, f"{name:<52}{cells}{'  MISSED' * missed}")

    def _say(self, record: dict[str, Any], line: str) -> None:
        print(json.dumps(record) if self.options.json else line, flush=True)


def _timed(work: Callable[[], object]) -> tuple[float, float, int]:
    """Milliseconds on the clock and of the processor, and queries."""
    from django.db import connection

    queries = 0

    def counted(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    start, start_cpu = time.perf_counter(), time.process_time()
    with connection.execute_wrapper(counted):
        work()
    return round(1000 * (time.perf_counter() - start), 1), round(1000 * (time.process_time() - start_cpu), 1), queries


def _peak_mb(work: Callable[[], object]) -> float:
    """The most that Python held for it. Tracing is slow, so this is never the run that is timed."""
    tracemalloc.start()
    try:
        work()
        return round(tracemalloc.get_traced_memory()[1] / 1e6, 1)
    finally:
        tracemalloc.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 1,000 learners, 200 activities, 500,000 answers")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="fill this folder, or reuse it if it is filled")
    parser.add_argument("--repeats", type=int, default=5, help="0 only fills")
    parser.add_argument("--only", default="", metavar="WORDS", help="time only the lines that have these words")
    parser.add_argument("--json", action="store_true", help="print each line as a JSON object")
    parser.add_argument("--memory", action="store_true", help="make each export again, to find its peak memory")
    options = parser.parse_args()
    if options.scale > 1 and options.scale % 1:
        parser.error("A scale above 1 makes copies of the school, so it must be a whole number.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (folder / "filled").exists():
            sys.exit(f"{folder} is neither empty nor a filled school.")
        for name in [name for name in os.environ if name.startswith(SETTINGS)]:
            del os.environ[name]
        os.environ.update(OPENCOMPLETION_DATA_DIR=str(folder), DJANGO_SETTINGS_MODULE="opencompletion.settings")
        with chdir(folder):
            django.setup()
            from bench import school_copies, school_data, school_work
            from people.database import prepare

            prepare()
            if not (folder / "filled").exists():
                for school_class in school_data.fill(min(1, options.scale)):
                    print(f"Filled {school_class}", end="\r", file=sys.stderr, flush=True)
                (folder / "filled").touch()
            if options.scale > 1 and not (folder / "multiplied").exists():
                school_copies.multiply(round(options.scale))
                (folder / "multiplied").touch()
            aside = sys.stderr if options.json else sys.stdout
            print(school_work.size(), file=aside)
            if options.repeats > 0:
                watch, load = Stopwatch(options), os.getloadavg()[0]
                print(f"Medians of {options.repeats}, but exports are made once. Load average {load:.1f}", file=aside)
                if not options.json:
                    print(" " * 52 + "".join(f"{heading:>14}" for heading in HEADINGS))
                school_work.measure(watch.show)
                print(f"{watch.timed} timed, {watch.missed} missed their target, {watch.failed} failed", file=aside)
                sys.exit(bool(watch.failed))


if __name__ == "__main__":
    main()
