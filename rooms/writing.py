"""The job that fills the place a turn kept for a model's text: feedback, a translation or an assessment."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import Case, F, QuerySet, When

from activities import engine
from activities.llm import usage, writing
from activities.llm.gateway import ModelUnavailable
from activities.rendering import render
from activities.versions import load
from rooms import assessing, events, leases, notices, translating
from rooms.database import OUTAGES, in_database
from rooms.models import Message, Run
from rooms.posting import announce
from rooms.prepared import Prepared
from rooms.queues import WRITE, note_failure

logger = logging.getLogger(__name__)

TRIES = 3
SECONDS_BETWEEN_BATCHES = 0.12


def write(message_id: int) -> None:
    leases.hold(WRITE.lease(message_id), partial(fill, message_id))


def fill(message_id: int) -> None:
    for message in in_database(_unwritten, message_id):
        task: Any = message.task
        try:
            with usage.charged_to(message.class_id):
                text = WRITERS[task["do"]](message, task)
            in_database(_finish, message, {"text": text, "html": render(text, by_model=task["do"] != "translate")})
        except OUTAGES:
            raise
        except Exception as error:
            if not isinstance(error, ModelUnavailable):
                logger.exception("Message %s could not be written", message_id)
                note_failure(WRITE.function, message_id, error)
            in_database(_try_later, message, task)


@Prepared
def _unwritten(message_id: int) -> QuerySet[Any]:
    return Message.objects.filter(pk=message_id, task__isnull=False).annotate(
        class_id=Case(When(room__assignment=None, then="room__school_class"), default="room__assignment__school_class"),
        version_id=F("run__version"),
    )


def _finish(message: Message, changes: dict[str, str]) -> None:
    if Message.objects.filter(pk=message.pk, task__isnull=False).update(task=None, **changes):
        message.task = None
        for field, value in changes.items():
            setattr(message, field, value)
        announce(message.room_id, [message])


def _try_later(message: Message, task: dict[str, Any]) -> None:
    tries = task.get("tries", 0) + 1
    if tries < TRIES:
        Message.objects.filter(pk=message.pk, task__isnull=False).update(task=task | {"tries": tries})
    elif task["do"] == "translate":
        _finish(message, {})  # The original stands.
    else:
        _finish(message, {"kind": Message.Kind.NOTICE, "text": notices.NO_REPLY, "html": render(notices.NO_REPLY)})


def stream_to(message: Message, keep: Callable[[str], None] | None = None) -> Callable[[str], None]:
    """Each batch has all the text so far, so a browser that joins midway lacks nothing."""
    pieces: list[str] = []
    due = 0.0

    def on_text(piece: str) -> None:
        nonlocal due
        pieces.append(piece)
        if time.monotonic() >= due:
            due = time.monotonic() + SECONDS_BETWEEN_BATCHES
            text = "".join(pieces)
            if keep:
                keep(text)
            events.publish(message.room_id, {"type": "tokens", "seq": message.seq, "text": text}, message.audience_id)

    return on_text


def _run_of(message: Message) -> Run:
    assert message.run is not None  # Only chat has none, and that has a job of its own.
    return message.run


def _feedback(message: Message, task: dict[str, Any]) -> str:
    return writing.feedback(engine.FeedbackRequest(**task["request"]), stream_to(message))


def _translate(message: Any, task: dict[str, Any]) -> str:
    model = engine.default_feedback_model(in_database(load, message.version_id).activity)
    original = engine.Text(**task["text"])
    return original.named(translating.translate(original.for_model, original.language, model))


def _assess(message: Message, task: dict[str, Any]) -> str:
    lines, learner = in_database(assessing.transcript, message)
    run = in_database(_run_of, message)
    activity, state = in_database(load, run.version_id).activity, run.state
    model = engine.default_feedback_model(activity)
    return writing.assess(engine.rubric(activity, state), lines, learner, state.language, model, stream_to(message))


WRITERS = {"feedback": _feedback, "translate": _translate, "assess": _assess}
