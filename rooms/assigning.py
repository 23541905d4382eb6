"""Opening an activity to students, and letting them in."""

from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from activities import attachments
from activities.models import Activity
from activities.versions import why_unavailable
from people.models import User
from rooms import runs
from rooms.access import Refused
from rooms.models import Assignment, Membership, Room

MOST_LEARNERS = 5_000


def assign(activity: Activity, teacher: User | None, mode: str = Assignment.Mode.OWN) -> Assignment:
    if activity.archived:
        raise Refused(_("This activity is archived, so it takes no new links."))
    if activity.published_id is None:
        raise Refused(_("This activity is only a draft. Publish it first."))
    return Assignment.objects.create(activity=activity, teacher=teacher, mode=mode)


def has_results(activity: Activity) -> bool:
    return Room.objects.filter(assignment__activity=activity).exists()


@transaction.atomic
def delete_activity(activity: Activity) -> None:
    """With its links, unless a student has joined through one."""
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
    if assignment.closed or assignment.activity.archived:
        return _("Your teacher has closed this link.")
    if why_unavailable(assignment.activity):
        return _("This activity cannot be played on this server yet. Your teacher's page says how to fix that.")
    return None


@transaction.atomic
def join(assignment: Assignment, user: User) -> Room:
    Assignment.objects.select_for_update().get(pk=assignment.pk)  # Two first arrivals must get the same room.
    if room := room_of(assignment, user):
        return room
    if Membership.objects.filter(room__assignment=assignment).count() >= MOST_LEARNERS:
        raise Refused(_("This link is full. Ask your teacher for a new one."))
    room = assignment.rooms.first() if assignment.mode == Assignment.Mode.TOGETHER else None
    if room and not (assignment.closed or assignment.activity.archived):
        Membership.objects.create(room=room, user=user)
        return room
    room = Room.objects.create(assignment=assignment)
    Membership.objects.create(room=room, user=user)
    begin(room, user)
    return room


def begin(room: Room, user: User) -> None:
    """Start a run of the latest version."""
    if reason := why_closed(room.assignment):
        raise Refused(reason)
    version = room.assignment.activity.published
    assert version is not None
    runs.start(room, version, user)
