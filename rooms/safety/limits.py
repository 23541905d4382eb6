"""How fast one person may write. Stored messages are counted, so it holds across sockets, rooms and restarts."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from rooms.access import Refused, Seat
from rooms.models import Message

MOST_A_MINUTE: dict[str, int] = {Message.Kind.ANSWER: 600, Message.Kind.CHAT: 60}


def check_rate(seat: Seat, kind: str = Message.Kind.CHAT) -> None:
    """Each kind has its own count, so that too much chat never blocks an answer."""
    recent = Message.objects.filter(author=seat.user, kind=kind, created__gt=timezone.now() - timedelta(minutes=1))
    if recent.count() >= MOST_A_MINUTE[kind]:
        raise Refused(_("You are sending too fast. Wait a minute, then send it again."))
