"""Adding messages to a room, inside the caller's transaction."""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F

from rooms import events, screen
from rooms.models import Message, Room, Run
from rooms.prepared import insert
from rooms.queues import CHAT, FIRST_TITLE, WRITE, lane_of

NO_STUDENT = 0  # As an audience, it leaves only the teachers.

TITLE_PLACES = (3, 6, 12)  # A room with no title asks for one at each, in case the model was away.


def take_places(room_id: UUID, count: int) -> int:
    """Reserve message numbers and give the first. This locks the room, so do it before any other write."""
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE rooms_room SET last_seq = last_seq + %s WHERE id = %s RETURNING last_seq",
            [count, Room._meta.pk.get_db_prep_value(room_id, connection)],
        )
        return cursor.fetchone()[0] - count + 1


def post(room_id: UUID, first: int, messages: Sequence[Message], run: Run | None = None) -> None:
    for seq, message in enumerate(messages, first):
        message.room_id, message.seq = room_id, seq
        if run:
            message.run = run
    insert(*messages)
    for message in messages:
        if message.task:
            job = CHAT if message.kind == Message.Kind.REPLY else WRITE
            job.ring_on_commit(message.pk, lane_of(run.room if run else message.room))
        if message.seq in TITLE_PLACES and not message.run_id:
            FIRST_TITLE.ring_on_commit(message.pk)


@transaction.atomic
def say(room_id: UUID, *messages: Message) -> None:
    """Add messages that are no part of a turn."""
    first = take_places(room_id, len(messages))
    announce(room_id, messages)
    post(room_id, first, messages)


@transaction.atomic
def amend(message: Message, **changes: object) -> None:
    """Change a finished message. Each change has a number, so a browser that was away catches up with it."""
    room = Room.objects.filter(pk=message.room_id)
    room.update(amendments=F("amendments") + 1)
    changes["amendment"] = room.values_list("amendments", flat=True).get()
    Message.objects.filter(pk=message.pk).update(**changes)
    message.refresh_from_db()
    announce(message.room_id, [message])


def announce(room_id: UUID, messages: Sequence[Message], run: Run | None = None) -> None:
    transaction.on_commit(partial(_publish, room_id, messages, run))


def _publish(room_id: UUID, messages: Sequence[Message], run: Run | None) -> None:
    public = [message for message in messages if message.audience_id is None]
    # First, because a browser keeps the first that it gets of each amendment.
    if for_teachers := [message for message in messages if message.hidden]:
        events.publish(room_id, partial(screen.for_teachers, for_teachers), audience=NO_STUDENT)
    if public or run:
        events.publish(room_id, partial(screen.update, public, run))
    for message in messages:
        if message.audience_id is not None:
            hidden = {"type": "update", "messages": [screen.hide_message(message)]}
            events.publish(room_id, partial(screen.update, [message]), message.audience_id, hidden)
