"""The job that writes or draws a model's reply. It has a queue of its own, so that grading never waits behind it."""

import logging
from functools import partial
from typing import Any

from activities.llm import chatting, drawing, stopping, usage
from activities.llm.gateway import CapReached, ModelUnavailable, RequestRefused
from rooms import abandoning, leases
from rooms.access import Refused
from rooms.chat import history, partners, pictures, replying, waiting
from rooms.database import OUTAGES, in_database
from rooms.models import Message
from rooms.queues import CHAT, note_failure
from rooms.tutor import responding
from rooms.writing import stream_to

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 0.4
OUTCOMES = {
    stopping.Stopped: Message.Outcome.STOPPED,
    chatting.CannotSee: Message.Outcome.CANNOT_SEE,
    drawing.CannotDraw: Message.Outcome.CANNOT_DRAW,
    Refused: Message.Outcome.CANNOT_DRAW,
    CapReached: Message.Outcome.CAPPED,
    RequestRefused: Message.Outcome.REFUSED,
}


def write(message_id: int) -> None:
    leases.hold(CHAT.lease(message_id), partial(fill, message_id))


def fill(message_id: int) -> None:
    reply = in_database(
        Message.objects.filter(pk=message_id, task__isnull=False).select_related("room__assignment").first
    )
    if reply is None:
        return
    wanted = Message.objects.filter(pk=reply.pk, task__isnull=False, hidden=False)
    try:
        with abandoning.only_while(wanted, SECONDS_BETWEEN_LOOKS), usage.charged_to(reply.room.terms.school_class_id):
            _answer(reply)
    except OUTAGES:
        raise
    except Exception as error:
        if isinstance(error, drawing.CannotDraw):
            logger.warning("%s", error)
        elif not isinstance(error, (ModelUnavailable, *OUTCOMES)):
            logger.exception("Reply %s could not be written", message_id)
            note_failure(CHAT.function, message_id, error)
        in_database(replying.cut_short, reply, OUTCOMES.get(type(error), Message.Outcome.FAILED))


def _answer(reply: Message) -> None:
    if reply.tutoring is not None:
        responding.respond(reply)
        return
    task: Any = reply.task
    partner = in_database(partners.everyone).get(task["to"])
    if partner is None:
        raise ModelUnavailable("The model has been removed.")
    with waiting.place_at(partner.endpoint, reply.room):
        lines = [] if reply.hidden else in_database(history.before, reply)
        if not lines:
            raise stopping.Stopped
        if partner.draws:
            jpeg = pictures.as_jpeg(drawing.draw(partner.endpoint, lines[-1].text))
            in_database(partial(replying.finish, reply, jpeg=jpeg))
        else:
            text = chatting.reply(partner.endpoint, lines, stream_to(reply, partial(replying.keep_draft, reply)))
            in_database(replying.finish, reply, text, "" if text else Message.Outcome.FAILED)
