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
from functools import partial
from itertools import product

import django

from opencompletion.launch import SETTINGS

STEPS, ANSWERS = 8, 10  # in each run
ACTIVITIES_A_COURSE = 10


def fill(learners: int, activities: int) -> None:
    from django.db import transaction
    from django.utils import timezone

    from activities.models import Activity, Section, Step, Version
    from mastery.models import Course, Item, Mastery, Offering, Part, Skill
    from people.models import Enrolment, Role, SchoolClass, User
    from rooms.models import Answer, Assignment, Membership, Room, Run

    chance = random.Random(1)
    users = User.objects.bulk_create(User(username=f"u{n}", name=f"Learner {n}") for n in range(learners))
    teacher = User.objects.create(username="teacher", role=Role.TEACHER)
    school_class = SchoolClass.objects.create(name="Everyone")
    Enrolment.objects.bulk_create(
        Enrolment(school_class=school_class, student=user, details={"Site": f"Site {user.pk % 5}"}) for user in users
    )
    for number in range(activities):
        if number % ACTIVITIES_A_COURSE == 0:
            course = Course.objects.create(slug=f"course-{number}", title=f"Course {number}", draft={})
            offering = Offering.objects.create(course=course, school_class=school_class, teacher=teacher)
        with transaction.atomic():
            activity = Activity.objects.create(slug=f"activity-{number}", title=f"Activity {number}")
            version = Version.objects.create(activity=activity, number=1)
            section = Section.objects.create(version=version, key="s", position=0)
            steps = Step.objects.bulk_create(Step(section=section, key=f"s:{n}", position=n) for n in range(STEPS))
            assignment = Assignment.objects.create(activity=activity, school_class=school_class)
            offering.assignments.add(assignment)
            Part.objects.create(course=course, activity=activity, position=number)
            skill = Skill.objects.create(
                course=course, key=str(number), criticality="critical", threshold=1, position=0
            )
            Item.objects.bulk_create(Item(course=course, skill=skill, identity=s.identity, step=s) for s in steps)
            Mastery.objects.bulk_create(
                Mastery(learner=user, skill=skill, answers=ANSWERS, state=chance.choice(["learning", "mastered"]))
                for user in users
            )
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
    print(f"{name:<28} {statistics.median(seconds):7.3f} s ({statistics.median(cpu):.3f} s of CPU)", flush=True)


def measure(repeats: int) -> None:
    from django.test import Client

    from people.models import Role, User
    from reports.selection import Selection
    from reports.sheets.catalogue import SHEETS
    from reports.tables import csv_chunks, xlsx_bytes
    from rooms.models import Answer

    def page(query: str) -> None:
        if (status := client.get(f"/admin/reports/{query}").status_code) != 200:
            raise RuntimeError(f"The page answered {status}")

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="administrator", role=Role.ADMINISTRATOR)[0])
    print(f"{Answer.objects.count():,} answers; medians of {repeats}")
    for name, sheet in SHEETS.items():
        show(f"{name}.csv", lambda sheet=sheet: sum(map(len, csv_chunks(sheet(Selection())))), repeats)  # type: ignore[misc]
    show("completion.xlsx", lambda: xlsx_bytes(SHEETS["completion"](Selection())), repeats)
    for query in ("", "?activity=activity-0", "?learner=Learner+77", "?status=overdue", "courses/"):
        show(f"Page {query}", partial(page, query), repeats)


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
