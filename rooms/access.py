"""Who may see and do what. Pages, sockets, search, downloads and reports all ask here."""

from datetime import datetime
from functools import cached_property
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from mastery.models import Offering
from people.access import (
    classes_attended_by,
    classes_of_student,
    classes_reported_to,
    classes_studied_in,
    classes_taught_by,
)
from people.models import SchoolClass, SiteSettings, User
from rooms.models import Assignment, CodeRun, Membership, Message, Room
from rooms.prepared import Prepared

NOT_PRIVATE = ~Q(school_class__private=True)


class Refused(Exception):
    """The message says why, in words for the person who asked."""


def _taught(user: User) -> Q:
    """True of an assignment, or a room without one, that they answer for. With a class, its teachers do."""
    return Q(school_class=None, teacher=user) | Q(school_class__in=classes_taught_by(user))


def assignments_taught_by(user: User | AnonymousUser) -> QuerySet[Assignment]:
    if not isinstance(user, User) or not user.teaches:
        return Assignment.objects.none()
    return Assignment.objects.filter(NOT_PRIVATE if user.is_superuser else _taught(user))


def assignments_reported_to(user: User) -> QuerySet[Assignment]:
    """Those whose results they may read and export."""
    return assignments_taught_by(user) | Assignment.objects.filter(school_class__in=classes_reported_to(user))


def assignments_set_for(user: User) -> QuerySet[Assignment]:
    """Those that their classes have been given, open yet or not."""
    chosen = Q(whole_class=True) | Q(pk__in=user.chosen_for.values("pk"))
    return Assignment.objects.filter(chosen, school_class__in=classes_studied_in(user))


def rooms_taught_by(user: User) -> QuerySet[Room]:
    if not user.teaches:
        return Room.objects.none()
    if user.is_superuser:
        return Room.objects.all()
    return Room.objects.filter(_taught(user) | Q(assignment__in=assignments_taught_by(user)))


def classes_of(user: User) -> QuerySet[SchoolClass]:
    return classes_taught_by(user) if user.teaches else classes_attended_by(user)


def belongs(user: User) -> bool:
    """One of the school's own people, and not just somebody who has typed a name."""
    return user.teaches or classes_attended_by(user).exists()


def may_make_rooms(user: User) -> bool:
    return user.teaches or (SiteSettings.load().student_rooms and belongs(user))


def _allowed(setting: str) -> Q:
    return Q(Exists(SiteSettings.objects.filter(**{setting: True})))


def _not_closed() -> Q:
    return Q(by_student=False) | _allowed("student_rooms")


def _school_rooms(user: User) -> QuerySet[Room]:
    """Rooms for talking, less those that are shut to this person whatever invitation they hold."""
    rooms = Room.objects.filter(_not_closed(), assignment=None, course=None)
    rooms = rooms.exclude(pk__in=user.memberships.filter(removed=True).values("room"))
    return rooms if user.teaches else rooms.filter(Exists(classes_attended_by(user)))


def public_rooms(user: User) -> QuerySet[Room]:
    return _school_rooms(user).filter(_allowed("public_rooms"), public=True)


def rooms_open_by_invitation(user: User) -> QuerySet[Room]:
    """Those that an invitation would let them into. A class's room is for that class."""
    return _school_rooms(user).filter(Q(school_class=None) | Q(school_class__in=classes_of(user)))


def _assigned(user: User) -> Q:
    classes = classes_studied_in(user)
    if user.teaches:
        own = classes.filter(private=True).values("pk")
        classes = SchoolClass.objects.filter(Q(pk__in=classes_taught_by(user).values("pk")) | Q(pk__in=own))
    return _assigned_to(classes)


def _assigned_to(classes: QuerySet[SchoolClass]) -> Q:
    in_class = Q(room__assignment__school_class=None) | Q(room__assignment__school_class__in=classes)
    return Q(room__assignment__isnull=False) & in_class


def _practising(user: User) -> Q:
    """True of their place in a course's room, while that course is open to their class."""
    offered = Offering.objects.filter(closed=False, school_class__in=classes_studied_in(user).filter(archived=False))
    return Q(Exists(offered.filter(course=OuterRef("room__course"), school_class=OuterRef("room__school_class"))))


def memberships_of(user: User) -> QuerySet[Membership]:
    """Those that still let them in. Leaving a class closes its rooms."""
    invited = Q(walked_in=False) & Q(Exists(rooms_open_by_invitation(user).filter(pk=OuterRef("room"))))
    public = Q(Exists(public_rooms(user).filter(pk=OuterRef("room"))))
    lets_in = _assigned(user) | invited | public | _practising(user)
    return Membership.objects.filter(lets_in, user=user, removed=False, left=False)


def rooms_seen_by(user: User) -> QuerySet[Room]:
    """Every room in which they could take a `Seat`."""
    return Room.objects.filter(
        Q(pk__in=memberships_of(user).values("room"))
        | Q(pk__in=rooms_taught_by(user).values("pk"))
        | Q(pk__in=public_rooms(user).values("pk"))
    )


def messages_seen_by(user: User) -> QuerySet[Message]:
    """For search, downloads and forks, which leave out hidden messages even for a teacher."""
    theirs = Q(audience=None) | Q(audience=user) | Q(room__in=rooms_taught_by(user))
    return Message.objects.filter(theirs, room__in=rooms_seen_by(user), hidden=False)


def _place_in(room_id: UUID, among: QuerySet[Membership]) -> QuerySet[Membership]:
    return among.filter(room=room_id).select_related("room__assignment__activity")


@Prepared
def _students_place(student_id: int, room_id: UUID) -> QuerySet[Membership]:
    """In an assignment's room. A whole class takes its seats at once, so this quick question comes first."""
    assigned = _assigned_to(classes_of_student(student_id))
    return _place_in(room_id, Membership.objects.filter(assigned, user=student_id, removed=False))


class Seat:
    """A person's standing in a room: a member plays, a teacher sees everything, and a visitor reads a public room.

    A socket keeps its seat, so call `events.recheck` after changing anything that is read here.
    """

    def __init__(self, user: User | AnonymousUser, room_id: UUID) -> None:
        if not isinstance(user, User):
            raise Http404
        self.user: User = user
        self.teaches: bool = user.teaches and rooms_taught_by(user).filter(pk=room_id).exists()
        if user.teaches:
            place = _place_in(room_id, user.memberships.filter(_assigned(user), removed=False)).first()
        else:
            place = _students_place.first(user.pk, room_id)
        self.membership = place or _place_in(room_id, memberships_of(user)).first()
        self.plays: bool = self.membership is not None
        if self.membership:
            room: Room | None = self.membership.room
        else:
            rooms = Room.objects.all() if self.teaches else public_rooms(user)
            room = rooms.filter(pk=room_id).select_related("assignment__activity").first()
        if room is None:
            raise Http404
        self.room: Room = room
        if self.teaches and self.plays and room.alone:
            self.teaches = False  # An administrator who is learning alone.

    @property
    def steers(self) -> bool:
        """May stop the run or start another. In a shared room one student cannot do that to the rest."""
        if assignment := self.room.assignment:
            return self.teaches or assignment.mode == Assignment.Mode.OWN
        return self.teaches or (self.plays and self.room.maker_id == self.user.pk)

    @property
    def manages(self) -> bool:
        """May rename, archive and invite, which only a room for talking allows."""
        return self.room.for_talking and self.steers and not (self.membership and self.membership.muted)

    def sees(self, audience: int | None) -> bool:
        return audience is None or audience == self.user.pk or self.teaches

    @cached_property
    def deadline(self) -> datetime | None:
        """When their answers stop being taken."""
        assignment = self.room.assignment
        if not (assignment and assignment.refuse_late):
            return None
        extended = assignment.allowances.filter(student=self.user).values_list("due", flat=True).first()
        return extended or assignment.due

    def why_no_answering(self) -> str | None:
        if not self.plays:
            return _("Only those who joined this room can answer.")
        if self.deadline and timezone.now() > self.deadline:
            return _("The due date has passed. Ask your teacher for more time.")
        return self._why_stopped()

    def why_no_chatting(self) -> str | None:
        if not (self.plays or self.teaches):
            return _("Join this room to write in it.")
        if self.membership and self.membership.muted:
            return _("Your teacher has turned chat off for you. You can still answer questions.")
        return self._why_stopped()

    def why_no_running(self) -> str | None:
        return self._why_stopped() if self.plays or self.teaches else _("Join this room to run code in it.")

    def code_runs(self) -> QuerySet[CodeRun]:
        """Those that they may see. One with no message is its author's alone."""
        shown = Q(message__hidden=False) & (Q(message__audience=None) | Q(message__audience=self.user))
        return self.room.code_runs.filter(Q() if self.teaches else shown | Q(message=None, author=self.user))

    def _why_stopped(self) -> str | None:
        if self.room.archived:
            return _("This room is archived.")
        if self.room.assignment and self.room.assignment.paused and not self.teaches:
            return _("Your teacher has paused the activity.")
        return None
