"""Opening an activity to students, and letting them in."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Count, ProtectedError, Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from activities import attachments
from activities.models import Activity
from activities.versions import why_unavailable
from people.audit import record
from people.models import User
from rooms import events, runs
from rooms.access import Refused, assignments_set_for, assignments_taught_by
from rooms.courses import completing
from rooms.models import Assignment, Membership, Room, Run
from rooms.posting import take_places
from rooms.results.rows import Row, rows_of

MOST_LEARNERS = 5_000
BUILTIN_MODEL_CLASS_SIZE = 8  # Whose feedback it writes within a minute; docs/built-in-model.md has the figures.


def audit(teacher: User | None, action: str, assignment: Assignment, student: User | None = None) -> None:
    record(teacher, action, subject=student, class_id=assignment.school_class_id, detail=str(assignment))


@transaction.atomic
def assign(
    activity: Activity,
    teacher: User | None,
    mode: str = Assignment.Mode.OWN,
    students: Iterable[User] = (),
    **terms: Any,
) -> Assignment:
    if activity.archived:
        raise Refused(_("This activity is archived, so it takes no new links."))
    if activity.published_id is None:
        raise Refused(_("This activity is only a draft. Publish it first."))
    assignment = Assignment.objects.create(activity=activity, teacher=teacher, mode=mode, **terms)
    assignment.students.set(students)
    audit(teacher, gettext_noop("Assigned"), assignment)
    return assignment


@transaction.atomic
def change(assignment: Assignment, teacher: User, students: Iterable[User] | None = None, **terms: Any) -> None:
    for name, value in terms.items():
        setattr(assignment, name, value)
    if assignment.school_class_id is None and not teacher.is_superuser:
        assignment.teacher = teacher  # An open link is one teacher's, so whoever takes it out of a class keeps it.
    assignment.save(update_fields=[*terms, "teacher"])
    if students is not None:
        assignment.students.set(students)
    audit(teacher, gettext_noop("Changed an assignment"), assignment)
    completing.after_change(assignment)
    for room in assignment.rooms.values_list("pk", flat=True):
        events.recheck(events.group(room))


def has_results(activity: Activity) -> bool:
    return Room.objects.filter(assignment__activity=activity).exists()


@transaction.atomic
def delete_activity(activity: Activity) -> None:
    """With its links, unless a student has joined through one."""
    if activity.parts.exists():
        raise Refused(_("This activity is in a published course, so it cannot be deleted until it is taken out."))
    try:
        activity.assignments.all().delete()
    except ProtectedError:
        raise Refused(_("This activity has results, so it cannot be deleted. Archive it instead.")) from None
    attachments.delete_all(activity)
    activity.delete()


def room_of(assignment: Assignment, user: User) -> Room | None:
    return assignment.rooms.filter(memberships__user=user).first()


def why_closed(assignment: Assignment) -> str | None:
    """Why nobody can start this now, in words for a student."""
    school_class = assignment.school_class
    if assignment.closed or assignment.activity.archived or (school_class and school_class.archived):
        return _("Your teacher has closed this link.")
    if why_unavailable(assignment.activity):
        return _("This activity cannot be played on this server yet. Your teacher's page says how to fix that.")
    return None


def why_not_open(assignment: Assignment, user: User | None) -> str | None:
    """Why this person cannot start a run now. With no user, why a newcomer cannot."""
    if reason := why_closed(assignment):
        return reason
    if user and assignments_taught_by(user).filter(pk=assignment.pk).exists():
        return None
    if user and assignment.school_class_id and not assignments_set_for(user).filter(pk=assignment.pk).exists():
        return _("This activity has not been set for you.")
    if assignment.opens and timezone.now() < assignment.opens:
        return _("This opens on %s.") % date_format(timezone.localtime(assignment.opens), "l j F, H:i")
    row = _row(assignment, user) if user else None
    if assignment.refuses_after(row.terms.due if row else assignment.due):
        return _("The due date has passed. Ask your teacher for more time.")
    if row and row.standing.runs_left == 0:
        return _("You have used all your runs. Ask your teacher if you need another.")
    return None


def runs_left(room: Room, user: User) -> int | None:
    """None for any number."""
    row = room.assignment and room.assignment.runs_allowed and _row(room.assignment, user)
    return row.standing.runs_left if row else None


def _row(assignment: Assignment, user: User) -> Row | None:
    """None for a newcomer to an open link, and where no term depends on the student's record."""
    if assignment.due is None and assignment.runs_allowed is None:
        return None
    return next(iter(rows_of([assignment], user)), None)


@transaction.atomic
def join(assignment: Assignment, user: User) -> Room:
    """Their room, which is made or found on their first visit."""
    Assignment.objects.select_for_update().get(pk=assignment.pk)  # Two first arrivals must get the same room.
    if room := room_of(assignment, user):
        if room.memberships.filter(user=user, removed=True).exists():
            raise Refused(_("Your teacher has taken you out of this activity."))
        reset = assignment.allowances.filter(student=user).values_list("reset", flat=True).first()
        if reset and not assignment.shared and not room.runs.filter(started__gte=reset).exists():
            begin(room, user)
        return room
    if reason := why_not_open(assignment, user):
        raise Refused(reason)
    if Membership.objects.filter(room__assignment=assignment).count() >= MOST_LEARNERS:
        raise Refused(_("This link is full. Ask your teacher for a new one."))
    found = _room_with_space(assignment)
    room = found or Room.objects.create(assignment=assignment)
    Membership.objects.create(room=room, user=user)
    if not found:
        _start(room, assignment, user)
    return room


def _room_with_space(assignment: Assignment) -> Room | None:
    if not assignment.shared:
        return None
    rooms = assignment.rooms.order_by("created")
    if assignment.group_size:
        size = Count("memberships", filter=Q(memberships__removed=False))
        return (
            rooms.filter(runs__status=Run.Status.PLAYING)
            .alias(size=size)
            .filter(size__lt=assignment.group_size)
            .first()
        )
    return rooms.first()


@transaction.atomic
def begin(room: Room, user: User) -> None:
    """Start another run in an assignment's room, unless one is being played."""
    assert room.assignment is not None
    take_places(room.pk, 0)  # Holds the room, so that two requests cannot both spend the last run.
    if room.runs.filter(status=Run.Status.PLAYING).exists():
        return
    if reason := why_not_open(room.assignment, user):
        raise Refused(reason)
    _start(room, room.assignment, user)


def _start(room: Room, assignment: Assignment, user: User) -> None:
    version = assignment.activity.published
    assert version is not None
    runs.start(room, version, user)
    if assignment.school_class_id:  # An activity that asks nothing ends as it begins.
        for run in room.runs.order_by("-pk")[:1]:
            completing.after_run(run)
