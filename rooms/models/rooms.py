import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from mastery.models import Course
from people.models import SchoolClass
from rooms.models.assignments import Assignment


class Room(models.Model):
    """Where an assignment is played, where one learner practises a course, or else a room for talking."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, blank=True, related_name="rooms")
    last_seq = models.PositiveIntegerField(default=0)
    amendments = models.PositiveIntegerField(default=0, help_text="Counts changes to finished messages.")
    created = models.DateTimeField(default=timezone.now)
    # The rest is for rooms with no assignment.
    course = models.ForeignKey(
        Course, models.PROTECT, null=True, blank=True, related_name="rooms", help_text="Its maker practises this here."
    )
    title = models.CharField(max_length=120, blank=True)
    maker = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    school_class = models.ForeignKey(SchoolClass, models.PROTECT, null=True, blank=True, related_name="rooms")
    by_student = models.BooleanField(default=False, help_text="It is closed while students may not make rooms.")
    link_key = models.CharField(max_length=32, blank=True, help_text="The secret in its invitation link, if any.")
    public = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    model_chat = models.BooleanField(default=False, help_text="Students may talk to a model freely.")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(assignment__isnull=False) | Q(teacher__isnull=False), name="somebody_is_responsible"
            )
        ]

    def __str__(self) -> str:
        return str(self.assignment.activity) if self.assignment else self.title or _("New room")

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.id])

    @property
    def for_talking(self) -> bool:
        return not (self.assignment_id or self.course_id)

    @property
    def alone(self) -> bool:
        """Its member is learning alone, with no teacher."""
        school_class = self.terms.school_class
        return school_class is not None and school_class.private

    @property
    def terms(self) -> "Assignment | Room":
        """Whichever of the two names this room's teacher and class, and says whether a model may be talked to."""
        return self.assignment or self


class Membership(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    joined = models.DateTimeField(default=timezone.now)
    last_seen = models.DateTimeField(null=True, blank=True, help_text="When their socket was last known to be open.")
    connected = models.BooleanField(default=False, help_text="Believe it only while `last_seen` is recent.")
    walked_in = models.BooleanField(default=False, help_text="Uninvited, so a member only while the room is public.")
    left = models.BooleanField(default=False, help_text="The row is kept, so that leaving does not undo a mute.")
    help_asked = models.DateTimeField(null=True, blank=True)
    muted = models.BooleanField(default=False, help_text="They may answer, but not chat.")
    removed = models.BooleanField(default=False, help_text="They cannot come in. Their answers are kept.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "user"], name="member_once")]


class RoomInvitation(models.Model):
    """It lasts until it is accepted, declined or withdrawn."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="invitations")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="room_invitations")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "user"], name="invited_to_room_once")]
