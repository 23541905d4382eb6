"""Who is here now. A process writes for all of its sockets at once, so 200 arrivals cost a few queries."""

import asyncio
import logging
import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer
from django.db import Error, transaction
from django.db.models import QuerySet
from django.utils import timezone
from redis import RedisError

from rooms import events
from rooms.access import Seat
from rooms.database import await_database
from rooms.models import Assignment, Membership
from rooms.relay import relay

logger = logging.getLogger(__name__)

GATHER_SECONDS = 2
HEARTBEAT_SECONDS = 20
STALE = timedelta(seconds=3 * HEARTBEAT_SECONDS)  # A process that died could not say that its sockets had gone.
MOST_NAMES = 40
DEPARTURES = "departures"  # The group of every web process.


def here() -> QuerySet[Membership]:
    return Membership.objects.filter(connected=True, removed=False, left=False, last_seen__gt=timezone.now() - STALE)


def show(room_id: UUID) -> dict[str, Any]:
    present = here().filter(room=room_id)
    first = present.select_related("user").order_by("user__name", "pk")[:MOST_NAMES]
    return {"count": present.count(), "names": [str(member.user) for member in first]}


def _write(present: set[int], gone: set[int], rooms: set[UUID]) -> None:
    with transaction.atomic():
        for members, connected in ((present, True), (gone, False)):
            Membership.objects.filter(pk__in=members).update(connected=connected, last_seen=timezone.now())
    for room_id in rooms:
        events.publish(room_id, {"type": "update", "here": show(room_id)})


class Register:
    def __init__(self) -> None:
        self.sockets: Counter[int] = Counter()  # By membership, since a person may have several tabs.
        self.changed: set[int] = set()
        self.rooms: set[UUID] = set()
        self.writing: asyncio.Task[None] | None = None

    def count(self, seat: Seat, sockets: int) -> None:
        """Note that a socket has come (1) or gone (-1)."""
        if seat.membership:
            self.sockets[seat.membership.pk] += sockets
            self.changed.add(seat.membership.pk)
        assignment = seat.room.assignment
        if not assignment or assignment.mode != Assignment.Mode.OWN:
            self.rooms.add(seat.room.pk)
        if not self.writing or self.writing.done():
            self.writing = asyncio.create_task(self._keep_writing())

    async def _keep_writing(self) -> None:
        beat = time.monotonic()
        with suppress(RedisError):
            await relay.add(self._correct, [DEPARTURES])
        while self.sockets or self.changed or self.rooms:
            await asyncio.sleep(GATHER_SECONDS)
            self.sockets = +self.sockets
            changed, rooms, self.changed, self.rooms = self.changed, self.rooms, set(), set()
            if time.monotonic() > beat + HEARTBEAT_SECONDS:
                beat, changed = time.monotonic(), changed | set(self.sockets)
            if not (changed or rooms):
                continue
            gone = changed - set(self.sockets)
            try:
                await await_database(_write, changed - gone, gone, rooms)
            except Error as error:
                logger.warning("The database did not take who is here: %s", type(error).__name__)
                self.changed |= changed
                self.rooms |= rooms
            else:
                await self._tell_other_processes(gone, rooms)

    async def _tell_other_processes(self, gone: set[int], rooms: set[UUID]) -> None:
        if gone:
            event = {"type": "gone", "group": DEPARTURES, "members": list(gone), "rooms": [room.hex for room in rooms]}
            with suppress(RedisError):  # The next heartbeat corrects it too.
                await get_channel_layer().group_send(DEPARTURES, event)

    async def _correct(self, event: dict[str, Any]) -> None:
        """Somebody who left one process may be on this one, in another tab or after a reload."""
        if still_here := {member for member in event["members"] if self.sockets[member] > 0}:
            self.changed |= still_here
            self.rooms |= set(map(UUID, event["rooms"]))


register = Register()
