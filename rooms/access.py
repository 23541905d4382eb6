"""Who may see what. Pages, sockets, downloads and reports all ask here."""

from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404

from people.models import User
from rooms.models import Assignment, Membership, Room


def assignments_taught_by(user: User | AnonymousUser) -> QuerySet[Assignment]:
    if not isinstance(user, User) or not user.is_staff:
        return Assignment.objects.none()
    return Assignment.objects.all() if user.is_superuser else Assignment.objects.filter(teacher=user)


class Seat:
    """A person's standing in a room: a member plays, and a teacher sees everything."""

    def __init__(self, user: User | AnonymousUser, room_id: UUID) -> None:
        if not isinstance(user, User):
            raise Http404
        room = (
            Room.objects.filter(pk=room_id)
            .annotate(plays=Exists(Membership.objects.filter(room=OuterRef("pk"), user=user)))
            .select_related("assignment__activity")
            .first()
        )
        if room is None:
            raise Http404
        self.user: User = user
        self.room: Room = room
        self.plays: bool = room.plays
        self.teaches: bool = assignments_taught_by(user).filter(pk=room.assignment_id).exists()
        if not (self.plays or self.teaches):
            raise Http404

    @property
    def steers(self) -> bool:
        """May stop the run or start another. In a shared room one student cannot do that to the rest."""
        return self.teaches or self.room.assignment.mode == Assignment.Mode.OWN

    def sees(self, audience: int | None) -> bool:
        return audience is None or audience == self.user.pk or self.teaches
