"""Making a room for talking, and changing its terms."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from people import audit
from people.models import SchoolClass, SiteSettings, User
from rooms import events
from rooms.access import Refused, Seat, classes_of, may_make_rooms
from rooms.models import Membership, Room

MOST_OPEN_ROOMS = {"teacher": 1000, "student": 30}


@transaction.atomic
def make(
    maker: User,
    title: str = "",
    *,
    school_class: SchoolClass | None = None,
    public: bool = False,
    model_chat: bool = False,
) -> Room:
    """A student's room belongs to one of their classes, whose teachers answer for it. Raises Refused."""
    if not may_make_rooms(maker):
        raise Refused(_("Only teachers can make rooms here."))
    allowed = school_class in classes_of(maker) if school_class else maker.teaches
    if not allowed:
        raise Refused(_("Choose one of your classes."))
    teacher = maker
    if school_class and not maker.teaches:
        found = school_class.teachers.filter(is_active=True).order_by("pk")
        teacher = next((person for person in found if person.teaches), maker)
    if not teacher.teaches:
        raise Refused(_("That class has no teacher to look after a room."))
    most = MOST_OPEN_ROOMS["teacher" if maker.teaches else "student"]
    if Room.objects.filter(maker=maker, course=None, archived=False).count() >= most:
        raise Refused(_("You have %(most)d rooms, which is the limit. Archive one first.") % {"most": most})
    _check_terms(maker, public, model_chat)
    room = Room.objects.create(
        title=title,
        maker=maker,
        by_student=not maker.teaches,
        teacher=teacher,
        school_class=school_class,
        public=public,
        model_chat=model_chat,
    )
    Membership.objects.create(room=room, user=maker)
    audit.record(maker, gettext_noop("Made a room"), class_id=room.school_class_id, detail=str(room.pk))
    return room


def _check_terms(user: User, public: bool, model_chat: bool) -> None:
    if public and not SiteSettings.load().public_rooms:
        raise Refused(_("Public rooms are turned off."))
    if model_chat and not user.teaches:
        raise Refused(_("Only a teacher can allow talking to a model."))


@transaction.atomic
def change(seat: Seat, **changes: Any) -> None:
    """Any of `title`, `public`, `model_chat` and `archived`."""
    room = seat.room
    if not seat.manages:
        raise Refused(_("Only the room's maker or its teacher can change it."))
    if changes.get("archived") is False and not seat.teaches:
        raise Refused(_("Ask your teacher to open this room again."))
    if changes.get("public") and not room.public and not seat.teaches:
        raise Refused(_("Only a teacher can make a private room public."))
    _check_terms(seat.user, changes.get("public", False), changes.get("model_chat", False))
    Room.objects.filter(pk=room.pk).update(**changes)
    detail = f"{room.pk}: {', '.join(f'{name}={value}' for name, value in changes.items() if name != 'title')}"
    audit.record(seat.user, gettext_noop("Changed a room"), class_id=room.school_class_id, detail=detail)
    events.recheck(events.group(room.pk))
    room.refresh_from_db()
    transaction.on_commit(lambda: events.publish(room.pk, {"type": "update", "title": str(room)}))
