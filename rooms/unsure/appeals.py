"""A student's "I think I was right"."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from rooms.access import Refused, Seat
from rooms.models import Answer
from rooms.posting import amend, take_places


@transaction.atomic
def appeal(seat: Seat, seq: int) -> None:
    """Sending it again changes nothing."""
    take_places(seat.room.pk, 0)
    own = Answer.objects.filter(run__room=seat.room, author=seat.user).select_for_update(of=["self"])
    answer = get_object_or_404(own, message__seq=seq)
    if answer.appealed:
        return
    if hasattr(answer, "confirmation"):
        raise Refused(_("Your teacher has already looked at this answer."))
    if not answer.can_be_appealed:
        raise Refused(_("That mark cannot be sent to your teacher from here. Ask them about it."))
    answer.appealed = timezone.now()
    answer.save(update_fields=["appealed"])
    amend(answer.message)
