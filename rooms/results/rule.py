"""Which run counts, and whether it passed or was late, and how many runs are left. Pure: no database or clock."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from mastery.scoring import run_score

COMPLETED, IN_PROGRESS, CANCELLED, NOT_STARTED = "completed", "in progress", "cancelled", "not started"
Graded = Sequence[tuple[str, float | None]]  # the step and score of each graded answer, oldest first


class Terms(NamedTuple):
    """An assignment's terms as they are for one student."""

    counting: str = "first"
    pass_mark: int | None = None
    runs_allowed: int | None = None
    due: datetime | None = None
    excused: bool = False


class Result(NamedTuple):
    """One student's part in one run."""

    status: str = NOT_STARTED
    started: datetime | None = None
    finished: datetime | None = None
    score: float | None = None
    succeeded: bool = False
    shared: bool = False
    visited: Sequence[str] = ()
    graded: Graded = ()
    provisional: int = 0

    @property
    def questions(self) -> int:
        return len(dict(self.graded))

    @property
    def attempts(self) -> int:
        return len(self.graded)


class Standing(NamedTuple):
    result: Result  # of the run that counts
    runs: int
    counted: int | None  # which run that is, from 1
    best_score: float | None
    passed: bool | None  # None with no pass mark, or while it is undecided
    late: bool
    overdue: bool
    runs_left: int | None  # None for any number


@lru_cache(maxsize=1024)  # Rounding is slow, and a school's scores repeat.
def percent(score: float | None) -> float | None:
    return None if score is None else round(score * 100, 1)


def judge(played: Sequence[Result], begun: int, terms: Terms, now: datetime) -> Standing:
    """`played` is oldest first. `begun` also counts a run with no answer yet, and a stopped run stays in both."""
    if len(played) == 1:  # As nearly always, so there is nothing to choose.
        index, result = 0, played[0]
        best = result.score if result.status == COMPLETED else None
    else:
        index, result, best = _chosen(played, terms.counting)
    left = None if terms.runs_allowed is None else max(0, terms.runs_allowed - begun)
    due = None if terms.excused else terms.due
    done = result.status == COMPLETED
    return Standing(
        result,
        len(played),
        index + 1 or None,
        best,
        _passed(result, terms, spent=left == 0 and begun == len(played)),
        bool(due and done and result.finished and result.finished > due),
        bool(due and not done and now > due),
        left,
    )


def _chosen(played: Sequence[Result], counting: str) -> tuple[int, Result, float | None]:
    """The place and result of the run that counts, and the best score of any that was completed."""
    completed = [index for index, part in enumerate(played) if part.status == COMPLETED]
    if not completed:
        index = len(played) - 1
    elif counting == "best":
        index = max(completed, key=lambda each: played[each].score or 0)
    else:
        index = completed[-1 if counting == "latest" else 0]
    result = played[index] if played else Result()
    if counting == "first" and index > 0:
        result = _with_first_marks(result, played[:index])
    return index, result, max((score for each in completed if (score := played[each].score) is not None), default=None)


def _with_first_marks(result: Result, stopped: Sequence[Result]) -> Result:
    """A miss stays a miss after stopping and starting again, even if the new run takes another path."""
    if result.score is None:
        return result
    earlier = [mark for part in stopped for mark in part.graded if mark[0] in part.visited and mark[1] is not None]
    score = run_score([*result.visited, *dict(earlier)], [*earlier, *result.graded])
    provisional = result.provisional + sum(part.provisional for part in stopped)
    return result._replace(score=min(result.score, score or 0), provisional=provisional)


def _passed(result: Result, terms: Terms, spent: bool) -> bool | None:
    if terms.pass_mark is None or terms.excused:
        return None
    if result.status != COMPLETED:
        return False if spent and result.status == CANCELLED else None
    # The figure that people are shown decides, so that "60%" never fails a pass mark of 60.
    shown = percent(result.score)
    return None if shown is None else shown >= terms.pass_mark
