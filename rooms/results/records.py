"""Loads what happened in some rooms, as plain values.

Times, room ids and JSON are fetched as text: in a school's report, Django's conversions took longer than the queries.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.db.models import CharField, Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast

from activities.models import Step
from people.models import Enrolment, User
from rooms.models import Answer, Assignment, Membership, Run

Marks = list[tuple[str, float | None]]
Students = Collection[int] | QuerySet[User] | None  # None for everyone


class StoredRun(NamedTuple):
    pk: int
    status: str
    succeeded: bool
    scored_steps: list[str]
    started: datetime
    ended: datetime | None


class Records:
    """Those of some assignments: everyone's, or some students'. Each method makes a fixed number of queries."""

    def __init__(self, assignments: Collection[Assignment], students: Students = None) -> None:
        self.assignments = assignments
        self.memberships: QuerySet[Membership] = Membership.objects.filter(room__assignment__in=assignments)
        self.runs: QuerySet[Run] = Run.objects.filter(room__assignment__in=assignments)
        self.enrolments = Enrolment.objects.filter(school_class__in={each.school_class_id for each in assignments})
        if students is not None:
            self.memberships = self.memberships.filter(user__in=students)
            self.runs = self.runs.filter(room__in=self.memberships.values("room"))
            self.enrolments = self.enrolments.filter(student__in=students)

    def members(self) -> list[tuple[str, int, int, datetime]]:
        """Each membership's room, assignment, user and time of joining."""
        found = self.memberships.values_list(_text("room"), "room__assignment", "user", _text("joined"))
        return [(room, link, user, _moment(joined)) for room, link, user, joined in found]

    def expected(self) -> list[tuple[int, int]]:
        """Each assignment and student that it is set for, whether or not they have begun."""
        enrolled: dict[int | None, list[int]] = defaultdict(list)
        active = self.enrolments.filter(status=Enrolment.Status.ACTIVE)
        for school_class, student in active.values_list("school_class", "student"):
            enrolled[school_class].append(student)
        some = [each.pk for each in self.assignments if not each.whole_class]
        chosen = set(Assignment.objects.filter(pk__in=some).values_list("pk", "students"))
        return [
            (each.pk, student)
            for each in self.assignments
            for student in enrolled[each.school_class_id]
            if each.whole_class or (each.pk, student) in chosen
        ]

    def sizes(self) -> Counter[int]:
        """How many students each assignment is set for or has been joined by, counted without listing them."""
        active = self.enrolments.filter(status=Enrolment.Status.ACTIVE)
        enrolled = dict(active.values_list("school_class").annotate(Count("pk")))
        whole = {each.pk: each.school_class_id for each in self.assignments if each.whole_class}
        sizes = Counter({pk: enrolled.get(school_class, 0) for pk, school_class in whole.items()})
        still_there = active.filter(school_class=OuterRef("room__assignment__school_class"), student=OuterRef("user"))
        others = self.memberships.filter(~Exists(still_there), room__assignment__in=whole)
        sizes.update(dict(others.values_list("room__assignment").annotate(Count("user", distinct=True))))
        return sizes

    def people(self) -> dict[int, tuple[str, str]]:
        """Each one's name and number."""
        involved = Q(pk__in=self.memberships.values("user")) | Q(pk__in=self.enrolments.values("student"))
        users = User.objects.filter(involved).values_list("pk", "name", "username", "number")
        return {pk: (" ".join(name.split()) or username, number) for pk, name, username, number in users}

    def details(self) -> dict[tuple[int | None, int], dict[str, str]]:
        """The roster's extra columns, by class and student."""
        found = self.enrolments.exclude(details={}).values_list("school_class", "student", "details")
        return {(school_class, student): details for school_class, student, details in found}

    def runs_by_room(self) -> dict[str, list[StoredRun]]:
        found = self.runs.order_by("pk").values_list(
            "pk", "status", "succeeded", _text("room"), _text("scored_steps"), _text("started"), _text("ended")
        )
        parse = cache(json.loads)  # Most runs visit the same steps.
        runs = defaultdict(list)
        for pk, status, met, room, steps, started, ended in found:
            runs[room].append(StoredRun(pk, status, met, parse(steps), _moment(started), ended and _moment(ended)))
        return runs

    def answers_by_run(self) -> dict[int, dict[int, Marks]]:
        """By run, then by author. Someone whose answers were all late, or still wait, has an empty list."""
        answers = Answer.objects.filter(run__in=self.runs).order_by("run", "pk")
        found = list(answers.values_list("run", "author", "step", "score"))
        steps = Step.objects.filter(section__version__activity__in={each.activity_id for each in self.assignments})
        keys = dict(steps.order_by().values_list("pk", "key"))
        by_run: dict[int, dict[int, Marks]] = defaultdict(lambda: defaultdict(list))
        for run, author, step, score in found:
            graded = by_run[run][author]
            if step:  # Only the turn that applies an answer gives it a step.
                graded.append((keys[step], score))
        return by_run

    def provisional(self) -> Counter[tuple[int, int]]:
        """How many grades no teacher has yet looked at though the model was unsure, by run and author."""
        return Counter(Answer.objects.filter(run__in=self.runs, provisional=True).values_list("run", "author"))


def _text(field: str) -> Cast:
    return Cast(field, CharField())


def _moment(text: str) -> datetime:
    """Django keeps both databases in UTC; PostgreSQL says so, and SQLite does not."""
    return datetime.fromisoformat(text.removesuffix("+00") + "Z")
