"""When a learner may talk to the tutor."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from mastery.models import Evidence, Offering
from people.models import User
from rooms.models import Room, Run

TUTOR = "tutor"  # Whom a chat message is sent to, in place of a model's name.
PROBE_KEPT = timedelta(days=1)


def is_on(room: Room) -> bool:
    offered = Offering.objects.filter(course=room.course_id, school_class=room.school_class_id, closed=False)
    return bool(room.course_id) and offered.filter(tutor=True).exists()


def why_not(room: Room, learner: User) -> str | None:
    if room.maker_id != learner.pk or not is_on(room):
        return _("Your teacher has not turned on the tutor here.")
    if run := _unfinished_probe(room, learner):
        return (
            _("The tutor cannot help while you test out of “%s”. Finish that, or answer a practice question on it.")
            % run.skill
        )
    return None


def _unfinished_probe(room: Room, learner: User) -> Run | None:
    """One that was stopped counts for a day, as it would resume with a question that they have already read."""
    answered = Evidence.objects.filter(learner=learner, skill=OuterRef("skill"), at__gt=OuterRef("ended"))
    left = Q(status=Run.Status.CANCELLED) | Q(ending="left")
    lately = left & Q(ended__gt=timezone.now() - PROBE_KEPT, skill__archived=False) & ~Exists(answered)
    probes = Run.objects.filter(room__maker=learner, room__course=room.course_id, purpose=Run.Purpose.PROBE)
    return probes.filter(Q(status=Run.Status.PLAYING) | lately).first()
