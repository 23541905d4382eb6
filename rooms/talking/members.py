"""Coming into a room for talking, and leaving it."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_noop

from people import audit
from people.models import Enrolment, Role, SchoolClass, User
from rooms import events
from rooms.access import Seat, classes_of, public_rooms, rooms_open_by_invitation, rooms_taught_by
from rooms.models import Membership, Room, RoomInvitation


def responsible_for(room: Room) -> list[User]:
    """The teachers who can read the room, as its members are told."""
    terms = room.terms
    teachers = list(terms.school_class.teachers.order_by("pk")) if terms.school_class else []
    return teachers or ([terms.teacher] if terms.teacher else [])


def invitable_classes(seat: Seat) -> QuerySet[SchoolClass]:
    classes = classes_of(seat.user).filter(archived=False).order_by("name")
    return classes.filter(pk=seat.room.school_class_id) if seat.room.school_class_id else classes


def invitable(seat: Seat, classes: Iterable[SchoolClass] | None = None) -> QuerySet[User]:
    """People of the inviter's own classes, who are not yet in the room, invited to it or removed from it."""
    classes = invitable_classes(seat) if classes is None else classes
    students = Enrolment.objects.filter(school_class__in=classes, status=Enrolment.Status.ACTIVE).values("student")
    teachers = User.objects.filter(classes_taught__in=classes).values("pk")
    settled = seat.room.memberships.filter(Q(removed=True) | Q(left=False, walked_in=False))
    return (
        User.objects.filter(Q(pk__in=students) | Q(pk__in=teachers), is_active=True)
        .exclude(role=Role.REPORTER)
        .exclude(pk=seat.user.pk)
        .exclude(pk__in=settled.values("user"))
        .exclude(pk__in=seat.room.invitations.values("user"))
        .order_by("name", "pk")
    )


def _record(seat: Seat, action: str) -> None:
    audit.record(seat.user, action, class_id=seat.room.school_class_id, detail=str(seat.room.pk))


@transaction.atomic
def invite(seat: Seat, people: Iterable[User], classes: Iterable[SchoolClass]) -> int:
    guests = {*people, *invitable(seat, classes)}
    invitations = [RoomInvitation(room=seat.room, user=guest) for guest in guests]
    RoomInvitation.objects.bulk_create(invitations, ignore_conflicts=True)
    _record(seat, gettext_noop("Invited people to a room"))
    return len(invitations)


@transaction.atomic
def withdraw(seat: Seat, user_id: int) -> None:
    seat.room.invitations.filter(user=user_id).delete()
    _record(seat, gettext_noop("Withdrew an invitation to a room"))


@transaction.atomic
def set_link(seat: Seat, on: bool) -> None:
    """Either way, any earlier link stops working."""
    Room.objects.filter(pk=seat.room.pk).update(link_key=get_random_string(24) if on else "")
    _record(seat, gettext_noop("Made a link to a room") if on else gettext_noop("Turned off a room's link"))


def invitations_for(user: User) -> QuerySet[Room]:
    return rooms_open_by_invitation(user).filter(invitations__user=user, archived=False)


def joinable_by(user: User) -> QuerySet[Room]:
    """Without a link."""
    return Room.objects.filter(
        Q(pk__in=invitations_for(user).values("pk"))
        | Q(pk__in=public_rooms(user).values("pk"))
        | Q(pk__in=rooms_taught_by(user).values("pk")),
        assignment=None,
        course=None,
        archived=False,
    )


@transaction.atomic
def join(user: User, room: Room, *, by_link: bool = False) -> None:
    invited = room.invitations.filter(user=user).delete()[0] or by_link
    welcome = invited or rooms_taught_by(user).filter(pk=room.pk).exists()
    membership, new = Membership.objects.get_or_create(room=room, user=user, defaults={"walked_in": not welcome})
    if not new and (membership.left or welcome):
        membership.left, membership.walked_in = False, not welcome
        membership.save(update_fields=["left", "walked_in"])
    events.recheck(events.person(user.pk))


@transaction.atomic
def leave(seat: Seat) -> None:
    seat.room.memberships.filter(user=seat.user).update(left=True, connected=False)
    events.recheck(events.person(seat.user.pk))
