"""A made-up school. Its answers are inserted in bulk, and evidence, states and completions are derived from them."""

import json
import uuid
from collections.abc import Iterator
from datetime import timedelta
from itertools import count
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from activities import engine
from activities import publishing as activities
from activities.versions import load
from activities.world import real_world
from mastery import publishing
from mastery.definition import ActivityEntry, Outline, SkillEntry
from mastery.models import Course, Evidence, Offering
from people.models import Enrolment, Role, SchoolClass, User
from rooms.courses import evidence
from rooms.courses.offering import offer
from rooms.models import Answer, Grade, Membership, Message, Room, Run

LEARNERS, COURSES = 1000, 40  # at a scale of 1
CLASS_SIZE, CLASSES_A_TEACHER, COURSES_A_CLASS, ACTIVITIES_A_COURSE = 30, 4, 10, 5
SKILLS, ITEMS = ("first", "second"), 4  # in each activity
TEXT = "An answer of about the length that a learner would type."


class Playing(NamedTuple):
    """One way through an activity. All the activities are alike, so it serves for any."""

    turns: list[tuple[str, int, str]]  # step, visit and bucket
    state: engine.State


def source(title: str, number: int) -> str:
    def step(skill: str, item: int) -> dict[str, Any]:
        muddled = {"misconception": f"Muddle {item}", "score": 0, "next_section_and_step": f"{skill}:q{item}"}
        return {
            "step_id": f"q{item}",
            "title": f"Question {item}",
            "question": "Why is that so?",
            "tokens_for_ai": "The true reason is correct.",
            "max_attempts_per_step": 4,
            "buckets": ["correct", "incorrect", "muddled"],
            "transitions": {"correct": {}, "incorrect": {}, "muddled": muddled},
        }

    sections = [
        {"section_id": key, "title": key, "skill": f"{key}-{number}", "steps": [step(key, n) for n in range(ITEMS)]}
        for key in SKILLS
    ]
    return json.dumps({"title": title, "sections": sections})


def make_course(number: int, owner: User) -> Course:
    outline = Outline(title=f"Course {number}")
    for part in range(ACTIVITIES_A_COURSE):
        slug = f"activity-{number}-{part}"
        activities.publish(source(f"Activity {number}.{part}", part), owner=owner, slug=slug)
        outline.activities.append(ActivityEntry(id=slug, slug=slug, pass_mark=50))
        needs = [f"first-{part - 1}"] if part else []
        outline.skills.append(SkillEntry(id=f"first-{part}", criticality="critical", prerequisites=needs))
        outline.skills.append(SkillEntry(id=f"second-{part}", prerequisites=[f"first-{part}"]))
    course = publishing.create(outline, owner)
    publishing.publish(course, owner)
    return course


def playing(accuracy: float, most: int, chance: Random) -> Playing:
    activity = activities.read(source("Any", 0)).activity
    assert activity is not None
    world = real_world(activity, model=False)
    state, turns = engine.start(activity, world, "Learner").state, list[tuple[str, int, str]]()
    while state.step and len(turns) < most:
        bucket = "correct" if chance.random() < accuracy else chance.choice(["incorrect", "incorrect", "muddled"])
        turns.append((state.step, state.visit, bucket))
        state = engine.apply(activity, engine.hear(activity, state, TEXT, "Learner", world), bucket, world).state
    return Playing(turns, state)


def insert(model: type[Model], rows: list[dict[str, Any]], **shared: Any) -> None:
    """Several times as fast as bulk_create, which prepares every field of every row."""
    fields, blank = model._meta.concrete_fields, model(**shared)
    own = [field for field in fields if rows and field.attname in rows[0]]
    rest = [field for field in fields if field not in own and not field.primary_key]
    same = [field.get_db_prep_save(getattr(blank, field.attname), connection) for field in rest]
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in own + rest)
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(own + rest))})"
    with connection.cursor() as cursor:
        database = cursor.db
        values = ([_prepared(field, row[field.attname], database) for field in own] + same for row in rows)
        cursor.executemany(statement, list(values))


def _prepared(field: Any, value: object, database: object) -> Any:
    return value if value is None or isinstance(value, (int, float, str)) else field.get_db_prep_save(value, database)


def _insert_evidence(pieces: list[Evidence], **_options: object) -> None:
    names = [field.attname for field in Evidence._meta.concrete_fields if not field.primary_key]
    insert(Evidence, [{name: getattr(piece, name) for name in names} for piece in pieces])


def play(offering: Offering, ways: dict[User, list[Playing]], chance: Random) -> None:
    ids = count((Answer.objects.aggregate(last=Max("pk"))["last"] or 0) + 1)
    answers: list[dict[str, Any]] = []
    messages: list[dict[str, Any]] = []
    for week, assignment in enumerate(offering.assignments.select_related("activity").order_by("pk")):
        version = assignment.activity.published_id
        assert version is not None
        steps, began = load(version).step_ids, timezone.now() - timedelta(weeks=8 - week, days=chance.uniform(0, 6))
        rooms, runs, present = [], [], {user: chance.choice(ways[user]) for user in ways if chance.random() > 0.03}
        for way in present.values():
            last, at = began + timedelta(minutes=len(way.turns)), way.state.step
            rooms.append(Room(assignment=assignment, created=began, last_seq=len(way.turns)))
            run = Run(room=rooms[-1], version_id=version, state_json=json.dumps(way.state.to_json()), started=began)
            run.status, run.ended = ("playing", None) if at else ("completed", last)
            run.at_step_id, run.revision, run.moved = steps.get(at or ""), len(way.turns) + 1, last
            run.scored_steps = list(dict.fromkeys(step for step, _visit, _bucket in way.turns))
            runs.append(run)
        Room.objects.bulk_create(rooms)
        Run.objects.bulk_create(runs)
        Membership.objects.bulk_create(
            Membership(room=room, user=user, joined=began) for room, user in zip(rooms, present, strict=True)
        )
        # A class answers together, so one run's answers lie apart in the table.
        for turn in range(max((len(way.turns) for way in present.values()), default=0)):
            for run, (user, way) in zip(runs, present.items(), strict=True):
                if turn < len(way.turns):
                    step, visit, bucket = way.turns[turn]
                    pk = next(ids)
                    said = {"run_id": run.pk, "author_id": user.pk, "created": began + timedelta(minutes=turn + 1)}
                    graded = {"bucket": bucket, "score": float(bucket == "correct"), "provisional": pk % 997 == 0}
                    place = {"step_id": steps[step], "visit": visit, "seen": turn + 1}
                    answers.append({"id": pk, "key": uuid.uuid4(), **said, **graded, **place})
                    messages.append({"room_id": run.room_id, "seq": turn + 1, "answer_id": pk, **said})
    insert(Answer, answers, text=TEXT, status="done", by_model=True)
    insert(Message, messages, kind="answer")
    grades = [{"answer_id": each["id"], "bucket": each["bucket"]} for each in answers]
    insert(Grade, grades, stage="model")


def fill(scale: float) -> Iterator[SchoolClass]:
    """Gives each class as it is filled."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -300000")
        cursor.execute("PRAGMA synchronous = OFF")
    chance, learners = Random(1), max(CLASS_SIZE, round(LEARNERS * scale))
    User.objects.create(username="administrator", role=Role.ADMINISTRATOR)
    teachers = [
        User.objects.create(username=f"teacher-{number}", role=Role.TEACHER)
        for number in range(1 + (learners - 1) // (CLASS_SIZE * CLASSES_A_TEACHER))
    ]
    with transaction.atomic():
        courses = [make_course(n, teachers[n % len(teachers)]) for n in range(max(1, round(COURSES * scale)))]
    abilities = [
        [playing(accuracy, 4 if way == 0 else 99, chance) for way in range(25)] for accuracy in (0.5, 0.65, 0.85, 0.95)
    ]
    for number, first in enumerate(range(0, learners, CLASS_SIZE)):
        teacher = teachers[number // CLASSES_A_TEACHER]
        with transaction.atomic():
            school_class = SchoolClass.objects.create(name=f"Class {number}")
            school_class.teachers.add(teacher)
            users = User.objects.bulk_create(
                User(username=f"learner-{n}", name=f"Learner {n}", number=str(n))
                for n in range(first, min(learners, first + CLASS_SIZE))
            )
            Enrolment.objects.bulk_create(
                Enrolment(school_class=school_class, student=user, on_roster=True, details={"Site": "AB"[user.pk % 2]})
                for user in users
            )
            ways = {user: chance.choice(abilities) for user in users}
            for taken in range(min(COURSES_A_CLASS, len(courses))):
                course = courses[(number * COURSES_A_CLASS + taken) % len(courses)]
                play(offer(course, school_class, teacher, timezone.now() - timedelta(days=7)), ways, chance)
                with patch.object(Evidence.objects, "bulk_create", _insert_evidence):
                    evidence.rebuild(course, school_class)
            connection.run_on_commit.clear()  # There is no Redis, and no browser to tell.
        yield school_class
    connection.close()  # Pages are timed with the usual cache.
