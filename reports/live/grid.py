"""A page of the grid, shared by every dashboard that shows it, and re-read only for the rooms that changed."""

import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.cache import cache
from django.core.paginator import Paginator
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from activities.models import Step
from mastery.scoring import PASSING_SCORE
from reports.live.pulse import pulse
from reports.live.students import Student, standing
from rooms.live.projector import stamp_of
from rooms.models import Answer, Assignment, Flag

PAGE = 200
CLOCK_SECONDS = 15  # Nothing is written when a student falls idle, so look afresh this often.
FRESH_SECONDS = 0.5
# A cell is one letter, shown as a sign and read out as words.
MARKS = {
    "r": ("✓", _("Right")),
    "l": ("↻", _("Right after a miss")),
    "p": ("◐", _("Partly right")),
    "w": ("✗", _("Not right")),
    "a": ("●", _("Answered, with no score")),
    "u": ("?", _("Provisional: the model was unsure")),
    "m": ("…", _("Being marked")),
}
UNANSWERED = "-"
IN_ORDER = ["section__position", "position"]
Earned = list[tuple[float | None, bool]]  # Each answer's score, and whether it is provisional.


@dataclass
class Grid:
    pulse: str = ""
    built: float = 0
    stamp: str = ""
    body: str = ""
    cells: dict[Any, str] = field(default_factory=dict)


def questions(assignment: Assignment) -> list[Step]:
    return list(
        Step.objects.filter(section__version=assignment.activity.published_id).exclude(question="").order_by(*IN_ORDER)
    )


@lru_cache(maxsize=64)
def _columns(activity_id: int, version_id: int) -> tuple[int, dict[int, tuple[UUID, int | None]]]:
    """How many there are, and the identity and column of each question in any version so far."""
    steps = Step.objects.filter(section__version__activity=activity_id).exclude(question="").order_by(*IN_ORDER)
    found = list(steps.values_list("pk", "identity", "section__version"))
    shown = [identity for _pk, identity, version in found if version == version_id]
    place = {identity: column for column, identity in enumerate(shown)}
    return len(shown), {pk: (identity, place.get(identity)) for pk, identity, _version in found}


def current(assignment: Assignment, page: int) -> Grid:
    key = f"live:{assignment.code}:{page}:{get_language()}"
    grid: Grid = cache.get(key) or Grid()
    if time.time() - grid.built < FRESH_SECONDS:
        return grid
    beat = stamp_of(pulse(assignment), time.time() // CLOCK_SECONDS)
    if beat != grid.pulse:
        grid = _build(assignment, page, beat, grid.cells)
        cache.set(key, grid, 4 * CLOCK_SECONDS)
    return grid


def _build(assignment: Assignment, number: int, beat: str, known: dict[Any, str]) -> Grid:
    version = assignment.activity.published_id
    width, columns = _columns(assignment.activity_id, version)
    everyone = standing(assignment)
    page = Paginator(everyone, PAGE).get_page(number)
    keys = {student.pk: (version, student.pk, student.run, student.progress, student.marking) for student in page}
    scores = _scores([student for student in page if keys[student.pk] not in known], columns)
    cells, rows, now = {}, [], timezone.now()
    for student in page:
        key, earned = keys[student.pk], scores[student.run, student.pk]
        marks = cells[key] = known.get(key) or "".join(_mark(earned.get(column)) for column in range(width))
        step, at = columns.get(student.step or 0, (None, None))
        if student.marking and at is not None:
            marks = f"{marks[:at]}m{marks[at + 1 :]}"
        minutes = student.since and int((now - student.since).total_seconds() // 60)
        row = {"id": student.pk, "name": student.name, "state": student.state, "minutes": minutes, "room": student.room}
        rows.append(row | {"step": step and str(step), "at": at, "marks": marks})
    shown = {
        "version": version,
        "paused": assignment.paused,
        "flags": Flag.objects.filter(handled=None, message__room__assignment=assignment).count(),
        "states": Counter(student.state for student in everyone),
        "page": page.number,
        "pages": page.paginator.num_pages,
        "rows": rows,
    }
    stamp = stamp_of(shown)
    return Grid(beat, time.time(), stamp, json.dumps(shown | {"stamp": stamp}), cells)


def _scores(
    students: list[Student], columns: dict[int, tuple[UUID, int | None]]
) -> dict[tuple[int, int], dict[int | None, Earned]]:
    """By run and author, then by column, oldest first."""
    runs, authors = {student.run for student in students}, {student.pk for student in students}
    found = Answer.objects.filter(run__in=runs, author__in=authors, step__isnull=False).order_by("pk")
    scores: dict[tuple[int, int], dict[int | None, Earned]] = defaultdict(lambda: defaultdict(list))
    for run, author, step, score, provisional in found.values_list("run", "author", "step", "score", "provisional"):
        if step in columns:
            scores[run, author][columns[step][1]].append((score, provisional))
    return scores


def _mark(earned: Earned | None) -> str:
    if not earned:
        return UNANSWERED
    if any(provisional for _score, provisional in earned):
        return "u"
    scored = [score for score, _provisional in earned if score is not None]
    if not scored:
        return "a"
    if scored[-1] >= PASSING_SCORE:
        return "r" if scored[0] >= PASSING_SCORE else "l"
    return "p" if scored[-1] > 0 else "w"
