from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mastery.scoring import run_score
from rooms.results.rule import CANCELLED, COMPLETED, IN_PROGRESS, Result, Terms, judge

NOON = datetime(2026, 7, 1, 12)
HOUR = timedelta(hours=1)


def run(status=COMPLETED, finished=NOON, **marks):
    graded = list(marks.items())
    return Result(status, NOON - HOUR, finished, run_score(marks, graded), visited=list(marks), graded=graded)


def judged(*played, now=NOON, **terms):
    return judge(played, len(played), Terms(**terms), now)


@pytest.mark.parametrize(("counting", "counted"), [("first", 1), ("best", 2), ("latest", 4)])
def test_which_finished_run_counts(counting, counted):
    played = [run(a=0), run(a=1), run(a=1), run(a=0.5), run(IN_PROGRESS, None, a=1)]
    assert judged(*played, counting=counting).counted == counted


def test_a_miss_follows_a_restart_onto_another_path():
    assert judged(run(CANCELLED, hard=0), run(easy=1)).result.score == 0.5


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([0, 0.5, 1]), min_size=3, max_size=3), st.integers(1, 3))
def test_stopping_never_beats_carrying_on_perfectly(marks, reached):
    first, perfect = dict(zip("abc"[:reached], marks, strict=False)), dict.fromkeys("abc", 1)
    assert judged(run(CANCELLED, **first), run(**perfect)).result.score == run(**perfect | first).score


def test_passing():
    assert judged(run(a=0.59996), pass_mark=60).passed is True
    assert judged(run(a=0.59), pass_mark=60).passed is False
    assert judged(run(IN_PROGRESS, None, a=1), pass_mark=60, runs_allowed=1).passed is None
    assert judged(run(CANCELLED, a=1), pass_mark=60, runs_allowed=2).passed is None
    assert judged(run(CANCELLED, a=1), pass_mark=60, runs_allowed=1).passed is False
    assert judged(run(a=0), pass_mark=60, excused=True).passed is None


def test_late_and_overdue():
    assert not judged(run(a=1), due=NOON, now=NOON + HOUR).late
    assert judged(run(a=1), due=NOON - HOUR).late
    assert judged(due=NOON - HOUR).overdue
    assert not judged(due=NOON - HOUR, excused=True).overdue
