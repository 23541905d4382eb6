"""Where each student stands, with those who need their teacher first."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from mastery.scoring import PASSING_SCORE
from reports.live.pulse import being_marked, expected
from rooms.live.controls import members
from rooms.models import Answer, Assignment, Run

STUCK_MISSES = 2
IDLE_AFTER = timedelta(minutes=3)
# In the order of the grid.
STATES = {
    "help": _("Asking for help"),
    "stuck": _("Stuck"),
    "idle": _("Idle"),
    "working": _("Working"),
    "answered": _("Answered"),
    "stopped": _("Stopped"),
    "finished": _("Finished"),
    "absent": _("Not here"),
    "excused": _("Excused"),
}
_RANK = {state: rank for rank, state in enumerate(STATES)}


@dataclass(slots=True)
class Student:
    pk: int
    name: str
    state: str
    since: datetime | None = None
    room: str = ""
    run: int = 0
    step: int | None = None
    marking: bool = False
    progress: tuple[int, ...] = ()  # Changes whenever their room gains an answer or a turn, or a grade is changed.


def standing(assignment: Assignment) -> list[Student]:
    students = {student.pk: student for student in _present(assignment)}
    excused = set(assignment.allowances.filter(excused=True).values_list("student", flat=True))
    for pk, name, username in expected(assignment).values_list("student", "student__name", "student__username"):
        if pk not in students:
            students[pk] = Student(pk, name or username, "excused" if pk in excused else "absent")
    return sorted(students.values(), key=_need)


def _need(student: Student) -> tuple[int, float, str, int]:
    first_come = student.since.timestamp() if student.state == "help" and student.since else 0
    return _RANK[student.state], first_come, student.name.casefold(), student.pk


def _present(assignment: Assignment) -> list[Student]:
    marking = being_marked(assignment)
    found = Run.objects.filter(room__assignment=assignment).order_by("pk")
    fields = [
        "pk",
        "room_id",
        "status",
        "at_step_id",
        "misses",
        "moved",
        "revision",
        "room__last_seq",
        "room__amendments",
    ]
    runs = {run.room_id: run for run in found.values_list(*fields, named=True)}
    led = assignment.mode == Assignment.Mode.LED
    answered, misses = _on_this_question(assignment) if led else (set(), Counter())
    idle_before = timezone.now() - IDLE_AFTER
    joined = members(assignment).order_by("pk")
    students = []
    for pk, name, username, room, came, help_asked in joined.values_list(
        "user", "user__name", "user__username", "room", "joined", "help_asked"
    ):
        student = Student(pk, name or username, "stopped", room=str(room))
        run: Any = runs.get(room)
        if run:
            student.run, student.step, student.marking = run.pk, run.at_step_id, (run.pk, pk) in marking
            student.progress = run.revision, run.room__last_seq, run.room__amendments
        if help_asked:
            student.state, student.since = "help", help_asked
        elif not run or run.status != Run.Status.PLAYING:
            student.state = "finished" if run and run.status == Run.Status.COMPLETED else "stopped"
        elif (misses[pk] if led else run.misses) >= STUCK_MISSES:
            student.state = "stuck"
        elif pk in answered:
            student.state = "answered"
        elif (last := max(came, run.moved)) < idle_before and not (student.marking or assignment.paused):
            student.state, student.since = "idle", last
        else:
            student.state = "working"
        students.append(student)
    return students


def _on_this_question(assignment: Assignment) -> tuple[set[int], Counter[int]]:
    """In a led room, who has answered since it was last asked, and each student's misses in a row on this step."""
    playing = Answer.objects.filter(run__room__assignment=assignment, run__status=Run.Status.PLAYING)
    current = playing.filter(seen__gte=F("run__asked_at")).exclude(status=Answer.Status.FAILED)
    misses: Counter[int] = Counter()
    scored = playing.filter(step=F("run__at_step"), score__isnull=False).order_by("pk")
    for author, score in scored.values_list("author", "score"):
        misses[author] = misses[author] + 1 if (score or 0) < PASSING_SCORE else 0
    return set(current.values_list("author", flat=True)), misses
