"""Taking an answer in. Once `save` returns, the answer is never lost."""

from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from activities.engine import LONGEST_ANSWER
from rooms.access import Refused, Seat
from rooms.models import Answer, Message, Run
from rooms.posting import announce, post, take_places
from rooms.queues import PLAY


def save(seat: Seat, run_id: int, seen: int, key: UUID, text: str) -> str:
    """Give the answer's status. Sending the same key again changes nothing."""
    # Databases and prompts cannot hold NUL or half of a surrogate pair.
    text = text.replace("\0", "").encode(errors="replace").decode().strip()
    if reason := seat.why_no_answering():
        # It may have been saved just before, and the acknowledgement lost.
        if earlier := Answer.objects.filter(author=seat.user, key=key).first():
            return earlier.status
        raise Refused(reason)
    if not text:
        raise Refused(_("Type an answer first."))
    if len(text) > LONGEST_ANSWER:
        raise Refused(_("That answer is too long. The most is %d characters.") % LONGEST_ANSWER)
    try:
        with transaction.atomic():
            seq = take_places(seat.room.pk, 1)
            if not Run.objects.filter(pk=run_id, room=seat.room.pk, revision__gte=seen).exists():
                raise Refused(_("That question is not in this room. Reload the page."))
            answer = Answer.objects.create(run_id=run_id, author=seat.user, key=key, seen=seen, text=text)
            message = Message(kind=Message.Kind.ANSWER, answer=answer, author=seat.user, run_id=run_id)
            post(seat.room.pk, seq, [message])
            PLAY.ring_on_commit(run_id)
            announce(seat.room.pk, [message])
    except IntegrityError:
        if earlier := Answer.objects.filter(author=seat.user, key=key).first():
            return earlier.status
        raise Refused(_("You have already answered this. Wait for the reply, then send it again.")) from None
    return answer.status
