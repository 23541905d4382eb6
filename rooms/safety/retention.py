"""Removing students and rooms that have been idle for longer than the school keeps them. docs/data.md has the rule."""

import logging
import math
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from mastery.models import Completion
from people import audit
from people.models import Enrolment, SiteSettings, User
from rooms.database import in_database
from rooms.models import Answer, CodeRun, Flag, Goal, Membership, Message, Room
from rooms.safety import erasing
from rooms.safety.holdings import STAFF_ONLY

logger = logging.getLogger(__name__)

Finder = Callable[[datetime], QuerySet[Any]]
EVERYTHING = User(is_superuser=True)  # Never saved: it only says how far erasure reaches.


def cutoff(months: int) -> datetime:
    return timezone.now() - timedelta(days=math.ceil(months * 365.25 / 12))


def idle_students(since: datetime) -> QuerySet[User]:
    them = OuterRef("pk")
    reasons_to_stay: list[QuerySet[Any]] = [
        Membership.objects.filter(Q(joined__gte=since) | Q(last_seen__gte=since), user=them),
        Enrolment.objects.filter(student=them, created__gte=since),
        Goal.objects.filter(learner=them, created__gte=since),
        Message.objects.filter(author=them, created__gte=since),
        Answer.objects.filter(author=them, created__gte=since),
        CodeRun.objects.filter(author=them, created__gte=since),
        Flag.objects.filter(handled=None, message__author=them),
    ]
    # Somebody who was once staff may still own what others use.
    for model, _dot, field in (link.rpartition(".") for link in sorted(STAFF_ONLY)):
        reasons_to_stay.append(apps.get_model(model)._default_manager.filter(**{field: them}))
    students = User.objects.filter(is_staff=False, date_joined__lt=since).exclude(last_login__gte=since)
    return students.filter(*(~Exists(rows) for rows in reasons_to_stay))


def idle_rooms(since: datetime) -> QuerySet[Room]:
    """Rooms for talking, and an assignment's shared rooms once all their students have gone."""
    it = OuterRef("pk")
    staying = Membership.objects.filter(room=it, user__is_staff=False).exclude(user__in=idle_students(since))
    deserted = Q(assignment__isnull=False) & ~Q(assignment__mode="own") & ~Exists(staying)
    return Room.objects.filter(
        Q(assignment=None, course=None) | deserted,
        ~Exists(Message.objects.filter(room=it, created__gte=since)),
        ~Exists(Membership.objects.filter(Q(joined__gte=since) | Q(last_seen__gte=since), room=it)),
        ~Exists(Flag.objects.filter(message__room=it, handled=None)),
        created__lt=since,
    )


def forecast(months: int) -> dict[str, int]:
    """How much would go if the job ran now."""
    since = cutoff(months)
    students = idle_students(since)
    return {
        "students": students.count(),
        "answers": Answer.objects.filter(author__in=students).count(),
        "certificates": Completion.objects.filter(learner__in=students, withdrawn=False).count(),
        "rooms": idle_rooms(since).count(),
    }


def remove_idle() -> None:
    """The daily job. Each student or room has a transaction of its own, so that no answer waits long behind it."""
    students = _remove_each(idle_students, lambda student: erasing.remove(EVERYTHING, student))
    rooms = _remove_each(idle_rooms, erasing.remove_room)
    if students or rooms:
        action = gettext_noop("Removed what was past the retention period")
        in_database(lambda: audit.record(None, action, detail=f"students: {students}, rooms: {rooms}"))


def _remove_each(find: Finder, remove: Callable[[Any], None]) -> int:
    removed = 0
    for pk in in_database(lambda: list(_due(find).values_list("pk", flat=True))):
        try:
            removed += in_database(_remove_if_still_due, find, remove, pk)
        except Exception:  # One that cannot go must not keep all those behind it.
            logger.exception("%s could not be removed, and will be tried again tomorrow", pk)
    return removed


@transaction.atomic
def _remove_if_still_due(find: Finder, remove: Callable[[Any], None], pk: Any) -> bool:
    """A student may have come back, or an administrator thought again, since the list was made."""
    if row := _due(find).filter(pk=pk).select_for_update(of=["self"]).first():
        remove(row)
    return row is not None


def _due(find: Finder) -> QuerySet[Any]:
    months = SiteSettings.load().retention_months
    return find(cutoff(months)) if months else find(timezone.now()).none()
