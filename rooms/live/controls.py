"""Pausing a class, writing to it, moving it on, and calls for help."""

from contextlib import suppress
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.html import linebreaks
from django.utils.translation import gettext_noop

from activities import engine
from activities.versions import load
from activities.world import real_world
from people.models import User
from rooms import events, notices, posting, runs
from rooms.assigning import audit
from rooms.courses import completing
from rooms.models import Assignment, Membership, Message, Run


def members(assignment: Assignment) -> QuerySet[Membership]:
    return Membership.objects.filter(room__assignment=assignment, removed=False)


@transaction.atomic
def pause(teacher: User, assignment: Assignment, paused: bool) -> None:
    if Assignment.objects.filter(pk=assignment.pk).exclude(paused=paused).update(paused=paused):
        audit(teacher, gettext_noop("Paused") if paused else gettext_noop("Resumed"), assignment)
        for room_id in assignment.rooms.values_list("pk", flat=True):
            events.recheck(events.group(room_id))


def tell(teacher: User, assignment: Assignment, text: str, member: Membership | None = None) -> int:
    """Write to one student or to every room, and give the number of rooms. Each is locked only for its own moment."""
    student = member.user if member else None
    room_ids = [member.room_id] if member else list(assignment.rooms.values_list("pk", flat=True))
    html = linebreaks(text, autoescape=True)
    audit(teacher, gettext_noop("Sent a message"), assignment, student)
    for room_id in room_ids:
        message = Message(kind=Message.Kind.ANNOUNCEMENT, author=teacher, audience=student, text=text, html=html)
        message.label = str(teacher)
        posting.say(room_id, message)
    return len(room_ids)


def move_on(teacher: User, assignment: Assignment, step: UUID, member: Membership | None = None) -> int:
    """Take one student's room, or every room, past a step if it is still there. Gives the number of rooms moved."""
    there = Run.objects.filter(room__assignment=assignment, status=Run.Status.PLAYING, at_step__identity=step)
    moved = 0
    for run in there.filter(room=member.room_id) if member else there:
        activity = load(run.version_id).activity
        turn = engine.move_on(activity, run.state, real_world(activity, model=False))
        turn.shown.insert(0, engine.Text("notice", notices.MOVED_ON))
        with suppress(runs.Overtaken), transaction.atomic():
            runs.record(run, turn)
            completing.after_run(run)
            if not moved:
                audit(teacher, gettext_noop("Moved on"), assignment, member.user if member else None)
            moved += 1
    return moved


@transaction.atomic
def set_help(member: Membership, asking: bool) -> None:
    """Asking twice keeps a student's place in the queue."""
    unchanged = Membership.objects.filter(pk=member.pk, help_asked__isnull=asking)
    if unchanged.update(help_asked=timezone.now() if asking else None):
        transaction.on_commit(partial(events.publish, member.room_id, help_frame(member, asking), member.user_id))


def help_frame(member: Membership, asking: bool) -> dict[str, object]:
    return {"type": "help", "student": member.user_id, "asking": asking}
