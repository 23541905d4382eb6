"""A learner's own room for a course, where practice and the probe happen."""

from typing import Any

from django.db import transaction

from mastery import records
from mastery.models import Offering
from people.models import User
from rooms.models import Membership, Room


@transaction.atomic
def room_for(offering: Offering, learner: User) -> Room:
    """Made on first use. The caller has checked that the course is set for them."""
    theirs = {"course_id": offering.course_id, "school_class_id": offering.school_class_id, "maker": learner}
    title = offering.course.title[:120]
    rooms = Room.objects.filter(**theirs).order_by("created")
    if not rooms.exists():
        records.hold([learner.pk])  # Two devices must get the same room.
    room = rooms.first()
    if room is None:
        room = Room.objects.create(**theirs, teacher_id=offering.teacher_id, title=title)
        Membership.objects.create(room=room, user=learner)
    elif room.title != title:
        room.title = title
        room.save(update_fields=["title"])
    return room


def offering_of(room: Room) -> Offering | None:
    return Offering.objects.filter(course=room.course_id, school_class=room.school_class_id).first()


def on_page(room: Room) -> dict[str, Any]:
    """What any room's page needs to know about courses."""
    if room.course_id:
        return {"offering": offering_of(room), "asks_certainty": True}
    class_id = room.terms.school_class_id
    return {"asks_certainty": bool(class_id) and Offering.objects.filter(school_class=class_id, closed=False).exists()}
