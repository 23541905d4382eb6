"""How fast one person may write. Stored messages are counted, so it holds across sockets, rooms and restarts."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from rooms.access import Refused, Seat
from rooms.models import Message
from rooms.prepared import Prepared

MOST_A_MINUTE: dict[str, int] = {Message.Kind.ANSWER: 600, Message.Kind.CHAT: 60}


@Prepared
def _sent_since(author_id: int, kind: str, moment: datetime) -> QuerySet[Message, int]:
    return Message.objects.filter(author=author_id, kind=kind, created__gt=moment).values_list("pk", flat=True)


def check_rate(seat: Seat, kind: str = Message.Kind.CHAT) -> None:
    """Each kind has its own count, so that too much chat never blocks an answer."""
    if len(_sent_since(seat.user.pk, kind, timezone.now() - timedelta(minutes=1))) >= MOST_A_MINUTE[kind]:
        raise Refused(_("You are sending too fast. Wait a minute, then send it again."))
