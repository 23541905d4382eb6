"""Each figure of `bench_rooms faults` notices its faults, on the screen and in the database."""

import uuid
from dataclasses import replace

import pytest
from django.db.models import F

from bench.rooms.faults_count import Seen, count, stored
from rooms import turns
from rooms.models import Answer, Grade, Run

KEY = str(uuid.uuid4())
SEEN = Seen(KEY)
TEXT = f"Magma, as in {KEY}"


def faults(seen=SEEN):
    return {name: figure for name, figure in count([seen], stored()).items() if figure}


@pytest.mark.parametrize(
    ("seen", "found"),
    [
        ({}, {}),
        ({"shown": 0}, {"lost": 1}),
        ({"status": "late"}, {"lost": 1}),
        ({"shown": 2}, {"duplicated": 1}),
        ({"status": "waiting", "gave_up": True}, {"stuck": 1}),
    ],
)
def test_a_fault_that_only_the_screen_shows(first, model, seen, found):
    first.play(TEXT)
    assert faults(replace(SEEN, **seen)) == found


def test_an_acknowledged_answer_that_was_never_stored_is_lost(first):
    assert faults() == {"lost": 1}


def test_a_marked_answer_that_did_not_move_its_run_is_lost(first, model):
    first.play(TEXT)
    Run.objects.update(revision=1)
    assert faults() == {"lost": 1}


def test_an_answer_saved_again_under_another_key_is_duplicated(first, model):
    first.play(TEXT)
    first.play(TEXT)
    assert faults() == {"duplicated": 1}


def test_an_answer_graded_twice_is_duplicated(first, model):
    first.play(TEXT)
    grade = Grade.objects.get()
    grade.pk = None
    grade.save()
    assert faults() == {"duplicated": 1}


def test_a_turn_applied_twice_is_duplicated(first, model):
    first.play(TEXT)
    Run.objects.update(revision=F("revision") + 1)
    assert faults() == {"duplicated": 1}


def test_an_answer_still_waiting_or_feedback_unwritten_is_stuck(first, model):
    first.send(TEXT)
    assert faults() == {"stuck": 1}
    turns.apply_waiting(first.run.pk)
    assert Answer.objects.get().status == "done"
    assert faults() == {"stuck": 1}
