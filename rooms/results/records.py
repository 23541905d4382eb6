"""Loads what happened in some rooms, as plain values.

Times, room ids and JSON are fetched as text: in a school's report, Django's conversions took longer than the queries.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.db.models import CharField, Count, Exists, F, IntegerField, OuterRef, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast

from activities.models import Step
from people.models import Enrolment, User
from rooms.models import Answer, Assignment, Membership
from rooms.results import marks
from rooms.results.rule import Graded

Students = Collection[int] | QuerySet[User] | None  # None for everyone


class StoredRun(NamedTuple):
    """As one member of its room took part in it."""

    pk: int
    status: str
    succeeded: bool
    scored_steps: list[str]
    started: datetime
    ended: datetime | None
    graded: Graded | None  # None if they gave no answer; empty if all were late, or still wait
    provisional: int  # their grades that the model was unsure of, and no teacher has looked at
    answered_by_any: bool


class Records:
    """Those of some assignments: everyone's, or some students'. Each method makes a fixed number of queries."""

    def __init__(self, assignments: Collection[Assignment], students: Students = None) -> None:
        self.assignments, self.students = assignments, students
        self.memberships = Membership.objects.filter(room__assignment__in=[each.pk for each in assignments])
        self.enrolments = Enrolment.objects.filter(school_class__in={each.school_class_id for each in assignments})
        if students is not None:
            self.memberships = self.memberships.filter(user__in=students)
            self.enrolments = self.enrolments.filter(student__in=students)

    def parts(self) -> Iterator[tuple[str, int, int, datetime, StoredRun | None]]:
        """Each membership's room, assignment, user and time of joining, with each of the room's runs, oldest first."""
        found = self.memberships.annotate(run=F("room__runs")).values_list(
            _text("room"),
            "room__assignment",
            "user",
            _text("joined"),
            "run",
            "room__runs__status",
            _number(F("room__runs__succeeded")),
            _text("room__runs__scored_steps"),
            _text("room__runs__started"),
            _text("room__runs__ended"),
            marks.packed("run", "user"),
            _number(Exists(Answer.objects.filter(run=OuterRef("run")))),
        )
        rows = sorted(found, key=lambda row: (row[1], row[4] or 0))
        # Read afterwards, so that they take in a version that was published meanwhile.
        steps = Step.objects.filter(section__version__activity__in={each.activity_id for each in self.assignments})
        unpack = marks.unpacker(dict(steps.order_by().values_list("pk", "key")))
        parse = cache(json.loads)  # Most runs visit the same steps.
        for room, link, user, joined, pk, status, met, visited, started, ended, words, by_any in rows:
            run = pk and StoredRun(
                pk,
                status,
                bool(met),
                parse(visited),
                _moment(started),
                ended and _moment(ended),
                words and unpack(words),
                words.count(marks.PROVISIONAL) if words else 0,
                bool(by_any),
            )
            yield room, link, user, _moment(joined), run

    def expected(self) -> list[tuple[int, int]]:
        """Each assignment and student that it is set for, whether or not they have begun."""
        enrolled: dict[int | None, list[int]] = defaultdict(list)
        active = self.enrolments.filter(status=Enrolment.Status.ACTIVE)
        for school_class, student in active.values_list("school_class", "student"):
            enrolled[school_class].append(student)
        some = [each.pk for each in self.assignments if not each.whole_class]
        chosen = set(Assignment.objects.filter(pk__in=some).values_list("pk", "students")) if some else set()
        return [
            (each.pk, student)
            for each in self.assignments
            for student in enrolled[each.school_class_id]
            if each.whole_class or (each.pk, student) in chosen
        ]

    def sizes(self) -> Counter[int]:
        """How many students each assignment is set for or has been joined by, counted without listing them."""
        active = self.enrolments.filter(status=Enrolment.Status.ACTIVE)
        enrolled = class_sizes({each.school_class_id for each in self.assignments}, self.students)
        whole = {each.pk: each.school_class_id for each in self.assignments if each.whole_class}
        sizes = Counter({pk: enrolled.get(school_class, 0) for pk, school_class in whole.items()})
        still_there = active.filter(school_class=OuterRef("room__assignment__school_class"), student=OuterRef("user"))
        others = self.memberships.filter(~Exists(still_there), room__assignment__in=whole)
        sizes.update(dict(others.values_list("room__assignment").annotate(Count("user", distinct=True))))
        return sizes


class Directory:
    """Who the rows are about. An export keeps one for all its batches, so that each student is read once."""

    def __init__(self) -> None:
        self.people: dict[int, tuple[str, str]] = {}  # each one's name and number
        self.details: dict[tuple[int | None, int], dict[str, str]] = {}  # a roster's extras, by class and student

    def learn(self, students: set[int]) -> None:
        if not (new := students - self.people.keys()):
            return
        users = User.objects.filter(pk__in=new).values_list("pk", "name", "username", "number")
        self.people |= {pk: (" ".join(name.split()) or username, number) for pk, name, username, number in users}
        found = Enrolment.objects.filter(student__in=new).exclude(details={})
        self.details |= {
            (at, who): extras for at, who, extras in found.values_list("school_class", "student", "details")
        }


def class_sizes(classes: Iterable[object], students: Students) -> dict[int | None, int]:
    active = Enrolment.objects.filter(school_class__in=classes, status=Enrolment.Status.ACTIVE)
    active = active if students is None else active.filter(student__in=students)
    return dict(active.values_list("school_class").annotate(Count("pk")))


def _text(field: str) -> Cast:
    return Cast(field, CharField())


def _number(truth: Combinable) -> Cast:
    return Cast(truth, IntegerField())


def _moment(text: str) -> datetime:
    """Django keeps both databases in UTC; PostgreSQL says so, and SQLite does not."""
    return datetime.fromisoformat(text.removesuffix("+00") + "Z")
