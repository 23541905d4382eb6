"""Times the live dashboard's requests on a scratch SQLite database: `python -m bench.live STUDENTS`."""

import os
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from typing import Any

import django

STEPS = 76


def fill(students: int) -> Any:
    """Everyone has answered every question but the last."""
    from activities.models import Activity, Section, Step, Version
    from people.models import User
    from rooms.models import Answer, Assignment, Membership, Room, Run

    activity = Activity.objects.create(slug="long", title="Long")
    version = activity.published = Version.objects.create(activity=activity, number=1)
    activity.save()
    section = Section.objects.create(version=version, key="s", position=0)
    steps = Step.objects.bulk_create(
        Step(section=section, key=f"s:{n}", question="?", position=n) for n in range(STEPS)
    )
    teacher = User.objects.create(username="teacher", role="teacher")
    assignment = Assignment.objects.create(activity=activity, teacher=teacher)
    users = User.objects.bulk_create(User(username=f"u{n}", name=f"Student {n}") for n in range(students))
    rooms = Room.objects.bulk_create(Room(assignment=assignment) for _ in users)
    Membership.objects.bulk_create(Membership(room=room, user=user) for room, user in zip(rooms, users, strict=True))
    runs = Run.objects.bulk_create(Run(room=room, version=version, at_step=steps[-1]) for room in rooms)
    for seen, step in enumerate(steps[:-1]):
        done = {"seen": seen, "step_id": step.pk, "status": "done", "bucket": "correct", "score": 1}
        pairs = zip(runs, users, strict=True)
        Answer.objects.bulk_create(Answer(run_id=r.pk, author_id=u.pk, key=uuid.uuid4(), **done) for r, u in pairs)
    return assignment


def measure(students: int) -> None:
    from django.core.cache import cache
    from django.core.management import call_command
    from django.db.models import F
    from django.test import Client

    from reports.live import grid
    from rooms.models import Run

    call_command("migrate", verbosity=0)
    assignment, client = fill(students), Client(headers={"host": "localhost"})
    client.force_login(assignment.teacher)
    grid.FRESH_SECONDS = 0  # Otherwise most requests would be answered from memory.
    cases: dict[str, Callable[[], object]] = {
        "first load": cache.clear,
        "ten rooms changed": lambda: Run.objects.filter(pk__lte=10).update(revision=F("revision") + 1),
        "nothing changed": lambda: None,
    }
    for name, before in cases.items():
        seconds = []
        for _ in range(9):
            before()
            start = time.process_time()
            response = client.get(f"/admin/live/{assignment.code}/", {"stamp": ""})
            seconds.append(time.process_time() - start)
            assert len(response.json()["rows"]) == min(students, grid.PAGE)
        print(f"{students} students, {name}: {statistics.median(seconds) * 1000:.0f} ms of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(OPENCOMPLETION_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="opencompletion.settings")
        django.setup()
        measure(int(sys.argv[1]))
