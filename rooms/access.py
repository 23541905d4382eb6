"""Who may see and do what. Pages, sockets, search, downloads and reports all ask here."""

from datetime import datetime
from functools import cached_property
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.access import classes_attended_by, classes_reported_to, classes_taught_by
from people.models import SiteSettings, User
from rooms.models import Assignment, Membership, Room


class Refused(Exception):
    """The message says why, in words for the person who asked."""


def _taught(user: User) -> Q:
    """True of an assignment, or a room without one, that they answer for. With a class, its teachers do."""
    return Q(school_class=None, teacher=user) | Q(school_class__in=classes_taught_by(user))


def assignments_taught_by(user: User | AnonymousUser) -> QuerySet[Assignment]:
    if not isinstance(user, User) or not user.teaches:
        return Assignment.objects.none()
    return Assignment.objects.all() if user.is_superuser else Assignment.objects.filter(_taught(user))


def assignments_reported_to(user: User) -> QuerySet[Assignment]:
    """Those whose results they may read and export."""
    return assignments_taught_by(user) | Assignment.objects.filter(school_class__in=classes_reported_to(user))


def assignments_set_for(user: User) -> QuerySet[Assignment]:
    """Those that their classes have been given, open yet or not."""
    chosen = Q(whole_class=True) | Q(pk__in=user.chosen_for.values("pk"))
    return Assignment.objects.filter(chosen, school_class__in=classes_attended_by(user))


def rooms_taught_by(user: User) -> QuerySet[Room]:
    if not user.teaches:
        return Room.objects.none()
    if user.is_superuser:
        return Room.objects.all()
    return Room.objects.filter(_taught(user) | Q(assignment__in=assignments_taught_by(user)))


def memberships_of(user: User) -> QuerySet[Membership]:
    """Those that still let them in. Leaving a class closes its rooms."""
    mine = Membership.objects.filter(user=user, removed=False)
    if user.teaches:
        return mine.filter(
            Q(room__assignment__school_class=None) | Q(room__assignment__school_class__in=classes_taught_by(user))
        )
    attended = classes_attended_by(user)
    return mine.filter(
        Q(room__school_class=None) | Q(room__school_class__in=attended),
        Q(room__assignment__school_class=None) | Q(room__assignment__school_class__in=attended),
    )


def public_rooms(user: User) -> QuerySet[Room]:
    """Public means open to the school's own people, not to whoever has typed a name."""
    if not SiteSettings.load().public_rooms or not (user.teaches or classes_attended_by(user).exists()):
        return Room.objects.none()
    return Room.objects.filter(public=True).exclude(pk__in=user.memberships.filter(removed=True).values("room"))


class Seat:
    """A person's standing in a room: a member plays, a teacher sees everything, and a visitor reads a public room.

    A socket keeps its seat, so call `events.recheck` after changing anything that is read here.
    """

    def __init__(self, user: User | AnonymousUser, room_id: UUID) -> None:
        if not isinstance(user, User):
            raise Http404
        self.user: User = user
        self.teaches: bool = user.teaches and rooms_taught_by(user).filter(pk=room_id).exists()
        self.membership = memberships_of(user).filter(room=room_id).select_related("room__assignment__activity").first()
        self.plays: bool = self.membership is not None
        if self.membership:
            room: Room | None = self.membership.room
        else:
            rooms = Room.objects.all() if self.teaches else public_rooms(user)
            room = rooms.filter(pk=room_id).select_related("assignment__activity").first()
        if room is None:
            raise Http404
        self.room: Room = room

    @property
    def steers(self) -> bool:
        """May stop the run or start another. In a shared room one student cannot do that to the rest."""
        if assignment := self.room.assignment:
            return self.teaches or assignment.mode == Assignment.Mode.OWN
        return self.teaches or (self.plays and self.room.maker_id == self.user.pk)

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

    def _why_stopped(self) -> str | None:
        if self.room.archived:
            return _("This room is archived.")
        if self.room.assignment and self.room.assignment.paused and not self.teaches:
            return _("Your teacher has paused the activity.")
        return None
