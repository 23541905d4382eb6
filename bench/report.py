"""Times the completion report on made-up results: python -m bench.report [--learners N] [--activities N]"""

import argparse
import os
import random
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import chdir
from itertools import product

import django

from opencompletion.launch import SETTINGS

STEPS, ANSWERS = 8, 10  # in each run


def fill(learners: int, activities: int) -> None:
    from django.db import transaction
    from django.utils import timezone

    from activities.models import Activity, Section, Step, Version
    from people.models import User
    from rooms.models import Answer, Assignment, Membership, Room, Run

    chance = random.Random(1)
    users = User.objects.bulk_create(User(username=f"u{n}", name=f"Learner {n}") for n in range(learners))
    for number in range(activities):
        with transaction.atomic():
            activity = Activity.objects.create(slug=f"activity-{number}", title=f"Activity {number}")
            version = Version.objects.create(activity=activity, number=1)
            section = Section.objects.create(version=version, key="s", position=0)
            steps = Step.objects.bulk_create(Step(section=section, key=f"s:{n}", position=n) for n in range(STEPS))
            assignment = Assignment.objects.create(activity=activity)
            rooms = Room.objects.bulk_create(Room(assignment=assignment) for _ in users)
            Membership.objects.bulk_create(Membership(room=r, user=u) for r, u in zip(rooms, users, strict=True))
            keys = [step.key for step in steps]
            runs = Run.objects.bulk_create(
                Run(room=room, version=version, status="completed", scored_steps=keys, ended=timezone.now())
                for room in rooms
            )
            # A class answers together, so one run's answers lie far apart in the table.
            Answer.objects.bulk_create(
                Answer(
                    run=run,
                    author=user,
                    key=uuid.uuid4(),
                    seen=turn,
                    text="An answer of about the length that a learner would type.",
                    status="done",
                    step=steps[turn * STEPS // ANSWERS],
                    score=chance.choice([0, 0.5, 1, 1]),
                )
                for turn, (run, user) in product(range(ANSWERS), zip(runs, users, strict=True))
            )


def show(name: str, work: Callable[[], object], repeats: int) -> None:
    seconds, cpu = [], []
    for _ in range(repeats):
        start, start_cpu = time.perf_counter(), time.process_time()
        work()
        seconds.append(time.perf_counter() - start)
        cpu.append(time.process_time() - start_cpu)
    print(f"{name:<20} {statistics.median(seconds):7.3f} s ({statistics.median(cpu):.3f} s of CPU)", flush=True)


def measure(repeats: int) -> None:
    from django.test import Client

    from people.models import Role, User
    from reports.completion import all_rows
    from reports.exports import csv_chunks, xlsx_bytes
    from rooms.models import Answer, Assignment

    def page(query: str) -> None:
        if (status := client.get(f"/admin/reports/{query}").status_code) != 200:
            raise RuntimeError(f"The page answered {status}")

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="administrator", role=Role.ADMINISTRATOR)[0])
    everything = Assignment.objects.all()
    print(f"{Answer.objects.count():,} answers; medians of {repeats}")
    show("CSV", lambda: sum(map(len, csv_chunks(all_rows(everything)))), repeats)
    show("XLSX", lambda: xlsx_bytes(all_rows(everything)), repeats)
    show("Page", lambda: page(""), repeats)
    show("Page, one activity", lambda: page("?activity=activity-0"), repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=1000)
    parser.add_argument("--activities", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in [name for name in os.environ if name.startswith(SETTINGS)]:
            del os.environ[name]
        os.environ.update(OPENCOMPLETION_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="opencompletion.settings")
        django.setup()
        from people.database import prepare

        prepare()
        fill(options.learners, options.activities)
        measure(options.repeats)


if __name__ == "__main__":
    main()
