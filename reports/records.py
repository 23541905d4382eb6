"""Loads what happened under some assignments, given their ids, as plain values.

Times, room ids and JSON are fetched as text: in a school's report, Django's conversions took longer than the queries.
"""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.db.models import CharField
from django.db.models.functions import Cast

from activities.models import Activity, Step
from people.models import User
from rooms.models import Answer, Membership, Run

Graded = list[tuple[str, float | None]]  # the step and score of each graded answer, oldest first


class StoredRun(NamedTuple):
    pk: int
    status: str
    succeeded: bool
    scored_steps: list[str]
    started: datetime
    ended: datetime | None


def members(links: Collection[int]) -> list[tuple[str, int, int, datetime]]:
    """Each membership's room, assignment, user and time of joining."""
    memberships = Membership.objects.filter(room__assignment__in=links)
    found = memberships.values_list(_text("room"), "room__assignment", "user", _text("joined"))
    return [(room, link, user, _moment(joined)) for room, link, user, joined in found]


def names(links: Collection[int]) -> dict[int, str]:
    users = User.objects.filter(memberships__room__assignment__in=links).values_list("pk", "name", "username")
    return {pk: " ".join(name.split()) or username for pk, name, username in users}


def runs_by_room(links: Collection[int]) -> dict[str, list[StoredRun]]:
    found = Run.objects.filter(room__assignment__in=links).values_list(
        "pk", "status", "succeeded", _text("room"), _text("scored_steps"), _text("started"), _text("ended")
    )
    parse = cache(json.loads)  # Most runs visit the same steps.
    runs = defaultdict(list)
    for pk, status, succeeded, room, steps, started, ended in found:
        runs[room].append(StoredRun(pk, status, succeeded, parse(steps), _moment(started), ended and _moment(ended)))
    return runs


def answers_by_run(links: Collection[int], activities: Collection[Activity]) -> dict[int, dict[int, Graded]]:
    """By run, then by author. Someone whose answers were all late, or still wait, has an empty list."""
    answers = Answer.objects.filter(run__in=Run.objects.filter(room__assignment__in=links))
    found = list(answers.order_by("run", "pk").values_list("run", "author", "step", "score"))
    keys = dict(Step.objects.filter(section__version__activity__in=activities).order_by().values_list("pk", "key"))
    by_run: dict[int, dict[int, Graded]] = defaultdict(lambda: defaultdict(list))
    for run, author, step, score in found:
        graded = by_run[run][author]
        if step:  # Only the turn that applies an answer gives it a step.
            graded.append((keys[step], score))
    return by_run


def _text(field: str) -> Cast:
    return Cast(field, CharField())


def _moment(text: str) -> datetime:
    """Django keeps both databases in UTC; PostgreSQL says so, and SQLite does not."""
    return datetime.fromisoformat(text.removesuffix("+00") + "Z")
