"""Times the main pages, the exports and a correction in a made-up school: python -m bench.school [--scale 10]"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import django

from opencompletion.launch import SETTINGS


class Stopwatch:
    def __init__(self, repeats: int, only: str) -> None:
        self.repeats, self.only = repeats, only.casefold()
        self.timed = self.missed = self.failed = 0

    def show(self, name: str, work: Callable[[], object], target_ms: float | None, *, long: bool = False) -> None:
        """Work that is `long` is done once. Other work is first done untimed, to fill the process's caches."""
        from django.db import connection

        if self.only not in name.casefold():
            return
        queries, figures = 0, []

        def counted(execute: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal queries
            queries += 1
            return execute(*arguments)

        try:
            for _ in range(1 if long else self.repeats + 1):
                queries, start, start_cpu = 0, time.perf_counter(), time.process_time()
                with connection.execute_wrapper(counted):
                    work()
                figures.append((1000 * (time.perf_counter() - start), 1000 * (time.process_time() - start_cpu)))
        except Exception as error:
            self.failed += 1
            print(f"{name:<52} FAILED: {error!r}", flush=True)
            return
        ms, cpu_ms = map(statistics.median, zip(*figures[-self.repeats :], strict=True))
        missed = target_ms is not None and ms > target_ms
        self.timed, self.missed = self.timed + 1, self.missed + missed
        target = "-" if target_ms is None else f"{target_ms:.0f}"
        print(f"{name:<52} {ms:8.0f} {cpu_ms:8.0f} {queries:8} {target:>8}{'  MISSED' * missed}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 1,000 learners, 200 activities, 500,000 answers")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="fill this folder, or reuse it if it is filled")
    parser.add_argument("--repeats", type=int, default=5, help="0 only fills")
    parser.add_argument("--only", default="", metavar="WORDS", help="time only the lines that have these words")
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
            print(school_work.size())
            if options.repeats > 0:
                watch = Stopwatch(options.repeats, options.only)
                print(f"Medians of {options.repeats}, but exports are made once. Load average {os.getloadavg()[0]:.1f}")
                print(f"{'':<52} {'ms':>8} {'CPU ms':>8} {'queries':>8} {'target':>8}")
                school_work.measure(watch.show)
                print(f"{watch.timed} timed, {watch.missed} missed their target, {watch.failed} failed")
                sys.exit(bool(watch.failed))


if __name__ == "__main__":
    main()
