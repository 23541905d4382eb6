"""Grade a program by running its tests. A test's expected output stays in this process."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from activities.engine import TurnFailed
from activities.format.definitions import Code, CodeTest
from activities.grading.code_text import first_difference, program_in
from activities.programs import TestsCannotRun
from codeexec import running
from codeexec.programs import BadProgram, Program, Result, Unavailable, UnknownLanguage

PARTLY = "partial_understanding"
SECONDS = {"local": 5, "unsandbox": 15}  # Unsandbox's limit has to cover compiling too.
MOST_TIMEOUTS = 3
LONGEST_SHOWN = 2000
BUSY = "Many programs are being tested just now. Yours is in the queue."
OUTAGE = "Programs cannot be run just now. Tell your teacher if this goes on."
UNFIT = "That program could not be tested, and it has not cost you an attempt. Please tell your teacher."
# No back end says whether a program compiled, so these are the compilers' own words.
NOT_COMPILED = re.compile(
    r"\A *File .*, line \d+\n(.*\n){0,3}(Syntax|Indentation|Tab)Error: "
    r"|^\S+:\d+:\d+: (fatal )?error: |^\S+\.go:\d+:\d+: |^error: aborting due to |ld returned 1 exit status$",
    re.MULTILINE,
)

# An answer in the queue holds one of a worker's grading threads, so most of those are kept for other answers.
_queue = threading.BoundedSemaphore(50)
_places = threading.BoundedSemaphore(max(2, min(os.cpu_count() or 1, 8)))

Report = dict[str, Any]  # What a student may know of one test.


def run_tests(code: Code, buckets: list[str], answer: str) -> tuple[str, list[Report]]:
    """The bucket, and a report on each test with the visible ones first. Raises TestsCannotRun or TurnFailed."""
    source, tests = program_in(answer), sorted(code.tests, key=lambda test: test.hidden)
    reports: list[Report] = []
    passes = timeouts = 0
    with _place():
        for test in tests:
            result = _execute(Program(code.language, source, stdin=test.stdin, ttl=SECONDS[running.backend_name()]))
            reports.append(_report(test, result))
            passes += reports[-1]["passed"]
            timeouts += result.status == "timeout"
            settled = passes or PARTLY not in buckets
            if (timeouts and settled) or timeouts == MOST_TIMEOUTS or (not passes and _did_not_compile(result)):
                break
    reports += [_report(test, None) for test in tests[len(reports) :]]
    if passes == len(tests):
        return "correct", reports
    return PARTLY if passes and PARTLY in buckets else "incorrect", reports


@contextmanager
def _place() -> Iterator[None]:
    if not _queue.acquire(blocking=False):
        raise TestsCannotRun(BUSY)
    try:
        with _places:
            yield
    finally:
        _queue.release()


def _execute(program: Program) -> Result:
    try:
        result = running.execute(program)
    except (Unavailable, UnknownLanguage) as error:
        raise TestsCannotRun(OUTAGE, str(error)) from error
    except BadProgram as error:
        raise TurnFailed(UNFIT, str(error)) from error
    if result.status == "cancelled":
        raise TestsCannotRun(OUTAGE, "The back end cancelled a test.")
    return result


def _did_not_compile(result: Result) -> bool:
    return bool(result.exit_code and not result.stdout and NOT_COMPILED.search(_shown(result.stderr)))


def _report(test: CodeTest, result: Result | None) -> Report:
    """Nothing of a hidden test gets past here but whether it passed, so nothing more can be stored or sent."""
    line = first_difference(test.stdout, result.stdout) if result else None
    ended_well = result is not None and result.status == "completed" and not result.exit_code
    report: Report = {"hidden": test.hidden, "passed": ended_well and line is None}
    if test.hidden:
        return report
    report |= {"name": _shown(test.name), "input": _shown(test.stdin), "expected": _shown(test.stdout)}
    if result is None:
        return report | {"ran": False}
    return report | {
        "ran": True,
        "printed": _shown(result.stdout),
        "errors": _shown(result.stderr),
        "stopped": _shown(result.error),
        "timed_out": result.status == "timeout",
        "exit_code": result.exit_code,
        "line": line if ended_well else None,
    }


def _shown(text: str) -> str:
    """Short, and fit to store: a database cannot hold NUL or half of a surrogate pair."""
    if len(text) > LONGEST_SHOWN:
        text = f"{text[: LONGEST_SHOWN // 2]}\n…\n{text[-LONGEST_SHOWN // 2 :]}"
    return text.replace("\0", "␀").encode(errors="replace").decode().rstrip()
