"""What a teacher can do about a student or a message, and undo."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from people import audit
from people.models import User
from rooms import events, posting
from rooms.access import Refused
from rooms.models import Membership, Message, Room

MEASURES = {
    "mute": ("muted", True, gettext_noop("Muted")),
    "unmute": ("muted", False, gettext_noop("Unmuted")),
    "remove": ("removed", True, gettext_noop("Removed from a room")),
    "readmit": ("removed", False, gettext_noop("Let back into a room")),
}


def students_in(room: Room) -> QuerySet[Membership]:
    return room.memberships.filter(user__is_staff=False).select_related("user")


@transaction.atomic
def take_measure(teacher: User, membership: Membership, measure: str) -> None:
    field, value, action = MEASURES[measure]
    if Membership.objects.filter(pk=membership.pk, **{field: not value}).update(**{field: value}):
        audit.record(teacher, action, subject=membership.user, class_id=membership.room.terms.school_class_id)
        events.recheck(events.person(membership.user_id))


@transaction.atomic
def set_hidden(teacher: User, message: Message, hidden: bool) -> None:
    if message.task is not None:
        raise Refused(_("Wait until the model has finished writing this."))
    if message.hidden != hidden:
        posting.amend(message, hidden=hidden)
        action = gettext_noop("Hid a message") if hidden else gettext_noop("Showed a hidden message")
        audit.record(teacher, action, subject=message.author, class_id=message.room.terms.school_class_id)
