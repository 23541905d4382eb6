"""Extending, excusing and resetting one student."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from people.models import User
from rooms import events, runs
from rooms.access import Refused
from rooms.assigning import audit, room_of
from rooms.courses import following
from rooms.models import Allowance, Assignment, Run


@transaction.atomic
def extend(assignment: Assignment, student: User, due: datetime | None, teacher: User) -> None:
    """With no date, they go back to everyone's."""
    if due and not (assignment.due and due > assignment.due):
        raise Refused(_("An extension must be later than the assignment's due date."))
    action = gettext_noop("Gave more time") if due else gettext_noop("Took back an extension")
    _allow(assignment, student, teacher, action, due=due)


@transaction.atomic
def excuse(assignment: Assignment, student: User, excused: bool, teacher: User) -> None:
    action = gettext_noop("Excused") if excused else gettext_noop("Stopped excusing")
    _allow(assignment, student, teacher, action, excused=excused)


@transaction.atomic
def reset(assignment: Assignment, student: User, teacher: User) -> None:
    """Their runs so far are kept, but neither count nor use up the runs allowed."""
    if room := room_of(assignment, student):
        if not assignment.shared:
            runs.cancel(room)
        elif room.runs.filter(status=Run.Status.PLAYING).exists():
            raise Refused(_("Their room is still playing, and others share it. Reset them once it has ended."))
    _allow(assignment, student, teacher, gettext_noop("Reset"), reset=timezone.now())
    following.after_reset(assignment, student)


def _allow(assignment: Assignment, student: User, teacher: User, action: str, **changes: object) -> None:
    Allowance.objects.update_or_create(assignment=assignment, student=student, defaults=changes)
    audit(teacher, action, assignment, student)
    events.recheck(events.person(student.pk))
