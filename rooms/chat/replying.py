"""A model's reply while it is unfinished: who may stop it, and what is kept."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from redis import RedisError

from activities.rendering import render
from rooms import posting
from rooms.access import Refused, Seat
from rooms.models import ChatPicture, Message
from rooms.queues import redis

DRAFT_SECONDS = 3600


def unfinished(seat: Seat) -> QuerySet[Message]:
    return seat.room.messages.filter(kind=Message.Kind.REPLY, task__isnull=False)


def keep_draft(reply: Message, text: str) -> None:
    """Where any process can find it, so that stopping need not wait for the worker."""
    with suppress(RedisError):
        redis().set(_draft(reply), text.encode(errors="replace"), ex=DRAFT_SECONDS)


def stop(seat: Seat, seq: int | None = None) -> None:
    """Stop their own reply. A teacher may stop anybody's."""
    replies = unfinished(seat) if seat.teaches else unfinished(seat).filter(replies_to__author=seat.user)
    if seq is None:
        reply = replies.filter(replies_to__author=seat.user).first() or replies.order_by("seq").last()
    else:
        reply = replies.filter(seq=seq).first()
    if reply is None:
        raise Refused(_("The model is not writing anything for you just now."))
    cut_short(reply)


def cut_short(reply: Message, outcome: str = Message.Outcome.STOPPED) -> None:
    """Finish it with what has been written. The worker sees that, and hangs up."""
    draft: Any = None
    with suppress(RedisError):
        draft = redis().get(_draft(reply))
    finish(reply, (draft or b"").decode(), outcome)


@transaction.atomic
def finish(reply: Message, text: str = "", outcome: str = "", jpeg: bytes = b"") -> None:
    """Whoever finishes it first has the last word."""
    text = text.replace("\0", "").encode(errors="replace").decode()
    changes = {"text": text, "html": render(text, by_model=True), "outcome": outcome, "has_picture": bool(jpeg)}
    if Message.objects.filter(pk=reply.pk, task__isnull=False).update(task=None, **changes):
        if jpeg:
            ChatPicture.objects.create(message=reply, jpeg=jpeg)
        reply.refresh_from_db()
        posting.announce(reply.room_id, [reply])
        transaction.on_commit(lambda: _forget_draft(reply))


def _forget_draft(reply: Message) -> None:
    with suppress(RedisError):
        redis().delete(_draft(reply))


def _draft(reply: Message) -> str:
    return f"draft:{reply.room_id}:{reply.seq}"
