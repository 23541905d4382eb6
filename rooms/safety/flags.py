"""Bringing a message to its teachers' notice."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from people import audit
from people.models import User
from rooms.access import Refused, Seat, rooms_taught_by
from rooms.models import Flag, Message
from rooms.queues import Job

EMAIL = Job("bulk", "rooms.safety.alerts.email_teachers")
MOST_REPORTS_AN_HOUR = 30
CONCERNS = {
    "harm": gettext_lazy("Possible harm"),
    "abuse": gettext_lazy("Possible abuse"),
    "bullying": gettext_lazy("Possible bullying"),
    "reported": gettext_lazy("Reported"),
}


def seen_by(teacher: User) -> QuerySet[Flag]:
    return Flag.objects.filter(message__room__in=rooms_taught_by(teacher))


def open_for(teacher: User) -> QuerySet[Flag]:
    return seen_by(teacher).filter(handled=None)


def raise_flag(message: Message, concern: str, reporter: User | None = None) -> bool:
    """False if these words have been flagged in this way already."""
    flag, new = Flag.objects.get_or_create(message=message, concern=concern, reporter=reporter, text=message.words)
    if new:
        EMAIL.ring_on_commit(flag.pk)
    return new


@transaction.atomic
def report(seat: Seat, message: Message) -> None:
    recent = Flag.objects.filter(reporter=seat.user, created__gt=timezone.now() - timedelta(hours=1))
    if recent.count() >= MOST_REPORTS_AN_HOUR:
        raise Refused(_("You have reported a lot of messages. Please talk to your teacher."))
    raise_flag(message, "reported", seat.user)


@transaction.atomic
def set_handled(teacher: User, flag: Flag, handled: bool) -> None:
    if Flag.objects.filter(pk=flag.pk, handled__isnull=handled).update(handled=timezone.now() if handled else None):
        action = gettext_noop("Handled a flag") if handled else gettext_noop("Reopened a flag")
        audit.record(teacher, action, subject=flag.message.author, class_id=flag.message.room.terms.school_class_id)
