"""What an earlier release stored opens after migrating, and its runs go on."""

import json
import uuid
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from activities.models import ModelCall, MonthlyUsage
from people.models import User
from rooms import answering, turns
from rooms.access import Seat
from rooms.models import Assignment, Run
from rooms.results.rows import rows_of

FIRST_RELEASE = [("people", "0001_initial"), ("activities", "0002_initial"), ("rooms", "0001_initial")]
SOURCE = """
sections:
  - section_id: sums
    title: Sums
    steps:
      - step_id: first
        title: First
        question: What is 2 + 2?
        buckets: [correct, incorrect]
        choices: {"4": correct, "5": incorrect}
        transitions: {correct: {}, incorrect: {}}
"""
STATE = {
    **{"step": "sums:first", "visit": 1, "attempts": 1, "misses": 1, "metadata": {"kept": 1}, "language": ""},
    **{"cancelled": False, "username": "Student", "carried": {}, "typed": {}},
    **{"blocks_shown": "", "asked": "", "shuffle_seed": 7},
}


def migrate(targets=None):
    executor = MigrationExecutor(connection)
    executor.migrate(targets or executor.loader.graph.leaf_nodes())


def store_as_first_released():
    migrate([("mastery", None), *FIRST_RELEASE][::-1])
    apps = MigrationExecutor(connection).loader.project_state(FIRST_RELEASE).apps

    def make(model, /, **fields):
        return apps.get_model(model).objects.create(**fields)

    student = make("people.User", username="student", name="Student", is_guest=True)
    activity = make("activities.Activity", slug="sums", title="Sums")
    version = make("activities.Version", activity=activity, number=1, source=SOURCE)
    section = make("activities.Section", version=version, key="sums", title="Sums", position=0)
    step = make("activities.Step", section=section, key="sums:first", title="First", position=0)
    make("activities.ModelCall", purpose="classify", model="some-model", seconds=1, input_tokens=9, ok=True)
    room = make("rooms.Room", assignment=make("rooms.Assignment", activity=activity))
    make("rooms.Membership", room=room, user=student)
    playing = {"state_json": json.dumps(STATE), "scored_steps": ["sums:first"], "revision": 2, "asked_at": 1}
    run = make("rooms.Run", room=room, version=version, **playing)
    graded = {"status": "done", "step": step, "visit": 1, "bucket": "incorrect", "score": 0}
    make("rooms.Answer", run=run, author=student, key=uuid.uuid4(), seen=1, text="5", **graded)
    return SimpleNamespace(student=student.pk, room=room.pk, run=run.pk)


@pytest.mark.django_db(transaction=True)
def test_a_run_from_the_first_release_is_finished_and_reported(monkeypatch):
    monkeypatch.setattr(turns, "in_database", lambda work, *given: work(*given))  # Its threads keep connections open.
    try:
        old = store_as_first_released()
    finally:
        migrate()
    answering.save(Seat(User.objects.get(pk=old.student), old.room), old.run, 2, uuid.uuid4(), "4")
    turns.apply_waiting(old.run)
    (row,) = rows_of(Assignment.objects.all())
    assert (row.learner, row.result.status, row.result.attempts, row.percent) == ("Student", "completed", 2, 0)
    assert Run.objects.get().state.metadata == {"kept": 1}
    assert ModelCall.objects.get().input_tokens == MonthlyUsage.objects.get().input_tokens == 9
