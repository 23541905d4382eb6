"""Where a guest and the student they are merged into have both played. `people.merging` then moves every row."""

from typing import Any

from django.db.models import F, Max, Value
from django.db.models.functions import Replace

from people.merging import move_rows
from people.models import User
from rooms import events, runs
from rooms.courses import moving
from rooms.models import Answer, Assignment, Room
from rooms.models.runs import STANDING


def settle_clashes(guest: User, student: User, **_rest: Any) -> None:
    _keep_one_answer_an_asking(guest, student)
    for room in Room.objects.filter(memberships__user=guest, assignment__mode=Assignment.Mode.OWN):
        if other := Room.objects.filter(memberships__user=student, assignment=room.assignment_id).first():
            _join_rooms(room, other)
    for room in Room.objects.filter(maker=guest, course__isnull=False):
        if other := Room.objects.filter(
            maker=student, course=room.course_id, school_class=room.school_class_id
        ).first():
            _join_rooms(room, other)
    _keep_restrictions(guest, student)
    moving.before_merging(guest, student)


def _keep_restrictions(guest: User, student: User) -> None:
    for restriction in ("muted", "removed"):
        rooms = guest.memberships.filter(**{restriction: True}).values("room")
        student.memberships.filter(room__in=rooms).update(**{restriction: True})


def _keep_one_answer_an_asking(guest: User, student: User) -> None:
    """The graded one stands, or else the first. The other stays in the room, and counts for nothing."""
    standing = Answer.objects.filter(status__in=STANDING)
    theirs = {(answer.run_id, answer.seen): answer for answer in standing.filter(author=student)}
    for answer in standing.filter(author=guest):
        if rival := theirs.get((answer.run_id, answer.seen)):
            spare = max(answer, rival, key=lambda each: (each.status != Answer.Status.DONE, each.pk))
            Answer.objects.filter(pk=spare.pk).update(
                status=Answer.Status.FAILED, used_attempt=False, **Answer.scored(None, None)
            )


def _join_rooms(one: Room, other: Room) -> None:
    """A student has one room for an assignment, so the later room's runs and messages follow the earlier's."""
    both = Room.objects.filter(pk__in=[one.pk, other.pk])
    earlier, later = both.alias(last_run=Max("runs")).order_by("last_run")
    runs.cancel(earlier)
    list(both.select_for_update())
    earlier.refresh_from_db()
    later.refresh_from_db()
    later.messages.update(
        room=earlier,
        seq=F("seq") + earlier.last_seq,
        amendment=0,
        html=Replace("html", Value(later.get_absolute_url()), Value(earlier.get_absolute_url())),
    )
    later.runs.exclude(purpose="").update(sitting=F("sitting") + earlier.last_seq)
    later.runs.update(turn_seq=F("turn_seq") + earlier.last_seq)
    both.filter(pk=earlier.pk).update(last_seq=F("last_seq") + later.last_seq)
    move_rows(later, earlier)
    events.recheck(events.group(later.pk))
    later.delete()
