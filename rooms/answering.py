"""Taking an answer in. Once `save` returns, the answer is never lost."""

from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from activities.engine import LONGEST_ANSWER
from activities.programs import trimmed
from activities.versions import load
from rooms.access import Refused, Seat
from rooms.code.helping import last_aided_visit
from rooms.models import Answer, Message, Run
from rooms.posting import announce, post, take_places
from rooms.prepared import Prepared, insert
from rooms.queues import GRADE, PLAY, lane_of
from rooms.runs import is_led
from rooms.safety.limits import check_rate
from rooms.safety.watching import look_over


def save(seat: Seat, run_id: int, seen: int, key: UUID, text: str, certainty: str = "") -> str:
    """Give the answer's status. Sending the same key again changes nothing."""
    # Databases and prompts cannot hold NUL or half of a surrogate pair.
    text = trimmed(text.replace("\0", "").encode(errors="replace").decode())
    if reason := seat.why_no_answering():
        # It may have been saved just before, and the acknowledgement lost.
        if earlier := Answer.objects.filter(author=seat.user, key=key).first():
            return earlier.status
        raise Refused(reason)
    if not text:
        raise Refused(_("Type an answer first."))
    if len(text) > LONGEST_ANSWER:
        raise Refused(_("That answer is too long. The most is %d characters.") % LONGEST_ANSWER)
    led = is_led(seat.room)
    try:
        with transaction.atomic():
            seq = take_places(seat.room.pk, 1)
            run = _run_seen.first(run_id, seat.room.pk, seen, seat.user.pk)
            if run is None:
                raise Refused(_("That question is not in this room. Reload the page."))
            check_rate(seat, Message.Kind.ANSWER)
            answer = Answer(run_id=run_id, author=seat.user, key=key, seen=seen, is_program=_asks_for_program(run))
            answer.text = text if answer.is_program else text.strip()
            answer.certainty = certainty
            answer.aided = run.aided_visit is not None and run.aided_visit == run.state.visit
            if led and run.status == Run.Status.PLAYING and seen >= run.asked_at:
                answer.asked_in = run.state_json
                answer.aided |= run.revealed_at == run.revision  # The class's answers are on show.
            insert(answer)
            message = Message(kind=Message.Kind.ANSWER, answer=answer, author=seat.user, run_id=run_id)
            message.audience = seat.user if led else None
            post(seat.room.pk, seq, [message])
            if answer.asked_in:
                GRADE.ring_on_commit(answer.pk, lane_of(seat.room))
            else:
                PLAY.ring_on_commit(run_id, lane_of(seat.room))
            announce(seat.room.pk, [message])
            look_over(message)
    except (IntegrityError, Refused) as error:
        if earlier := Answer.objects.filter(author=seat.user, key=key).first():
            return earlier.status
        if isinstance(error, Refused):
            raise
        if led:
            raise Refused(_("You have already answered this. Wait for your teacher to move on.")) from None
        raise Refused(_("You have already answered this. Wait for the reply, then send it again.")) from None
    return answer.status


@Prepared
def _run_seen(run_id: int, room_id: UUID, seen: int, student_id: int) -> QuerySet[Any]:
    runs = Run.objects.annotate(aided_visit=last_aided_visit(student_id))
    return runs.filter(pk=run_id, room=room_id, revision__gte=seen)


def _asks_for_program(run: Run) -> bool:
    step = load(run.version_id).activity.steps.get(run.state.step or "")
    return bool(step and step.code)
