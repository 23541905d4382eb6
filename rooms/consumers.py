"""A room's socket. It saves answers and relays events, and never waits for a model or a script."""

import asyncio
import json
import logging
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.db import Error
from django.http import Http404, HttpRequest
from django.utils import translation
from django.utils.translation import gettext as _

from rooms import events, screen
from rooms.access import Refused, Seat
from rooms.actions import actions
from rooms.database import await_database
from rooms.relay import relay
from rooms.talking.presence import register

logger = logging.getLogger(__name__)

MOST_REQUESTS_A_SECOND = 200
RECHECK_SECONDS = 60  # In case the event that asks for a check is lost.
WITHDRAWN = 4404


class RoomConsumer(AsyncWebsocketConsumer):
    channel_layer_alias = ""  # Events come through the relay.
    seat: Seat
    language: str
    watching: asyncio.Task[None] | None = None
    checking: asyncio.Task[None] | None = None
    hears: Sequence[str] = ()
    withdrawn = False
    second = requests_this_second = 0

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would visit another thread for every event, to tidy connections that this class never opens.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.language = self._language_asked_for()
        translation.activate(self.language)  # For this socket's task alone.
        try:
            self.seat = await await_database(self._take_seat)
        except (Http404, Error):  # The page tries again, and asks by HTTP which it was.
            await self.close()
            return
        self.hears = [events.group(self.seat.room.pk), events.person(self.seat.user.pk)]
        if not self.seat.room.assignment_id:
            self.hears.append(events.TALKING)
        await relay.add(self.hear, self.hears)
        await self.accept()
        register.count(self.seat, 1)
        self.watching = asyncio.create_task(self._watch())

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:
            if self.watching:
                self.watching.cancel()
                self.watching = None
                register.count(self.seat, -1)
            await relay.discard(self.hear, self.hears)

    async def hear(self, event: dict[str, Any]) -> None:
        """While the seat is being checked, events wait behind that, so none reaches somebody who was removed."""
        if event["type"] == "room.event" and (not self.checking or self.checking.done()):
            await self.room_event(event)
        else:
            self.checking = asyncio.create_task(self._hear_after(self.checking, event))

    async def _hear_after(self, earlier: asyncio.Task[None] | None, event: dict[str, Any]) -> None:
        if earlier:
            await asyncio.wait([earlier])
        with suppress(Error):
            await self.dispatch(event)

    def _language_asked_for(self) -> str:
        """Chosen as for a page, from the same cookie and header."""
        request = HttpRequest()
        request.COOKIES = self.scope["cookies"]
        request.META["HTTP_ACCEPT_LANGUAGE"] = (
            dict(self.scope["headers"]).get(b"accept-language", b"").decode("latin-1")
        )
        return translation.get_language_from_request(request)

    async def _for_seat(self, work: Callable[[Seat], events.Frame | None]) -> events.Frame | None:
        """Everyone shares the database's threads, so the language goes with the work."""
        return await await_database(translation.override(self.language)(work), self.seat)

    def _take_seat(self) -> Seat:
        """The session is read afresh, so that signing out or a new password ends it here too."""
        request, session = HttpRequest(), self.scope["session"]
        request.session = session.__class__(session.session_key)
        return Seat(auth.get_user(request), self.scope["url_route"]["kwargs"]["room_id"])

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(RECHECK_SECONDS * random.uniform(0.5, 1))
            await self.hear({"type": "seat.changed"})

    async def seat_changed(self, event: dict[str, Any]) -> None:
        try:
            seat = await await_database(self._take_seat)
        except Http404:
            self.withdrawn = True  # Frames may still pass while the socket closes.
            await self.close(WITHDRAWN)
        else:
            if self.watching and seat.membership != self.seat.membership:
                register.count(self.seat, -1)
                register.count(seat, 1)
            self.seat = seat
            await self.send(json.dumps({"type": "update", "seat": await self._for_seat(screen.show_seat)}))

    async def events_missed(self, event: dict[str, Any]) -> None:
        await self.seat_changed(event)  # One of them may have been that.
        if not self.withdrawn:
            await self.send(json.dumps({"type": "missed"}))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._flooded():
            await self.close(4429)
        elif not self.withdrawn and (reply := await self._reply_to(text_data or "")):
            await self.send(json.dumps(reply))

    async def _reply_to(self, text: str) -> dict[str, Any] | None:
        try:
            request = json.loads(text)
            action = actions()[request["type"]].model_validate(request)
        except (ValueError, RecursionError, KeyError, TypeError):
            return {"type": "refused", "reason": _("That could not be understood. Reload the page.")}
        try:
            return await self._for_seat(action.perform)
        except (Refused, Http404) as refusal:
            reason = str(refusal) if isinstance(refusal, Refused) else _("That is not in this room.")
            return {"type": "refused", "reason": reason, "key": str(getattr(action, "key", ""))}
        except Error as error:
            # The browser keeps its answer, and sends it again until it is acknowledged.
            logger.warning("The database failed a socket's request: %s", type(error).__name__)
            return {"type": "trouble", "reason": _("The server cannot save just now. Keep this page open.")}

    def _flooded(self) -> bool:
        second = int(time.monotonic())
        self.requests_this_second = self.requests_this_second + 1 if second == self.second else 1
        self.second = second
        return self.requests_this_second > MOST_REQUESTS_A_SECOND

    async def room_event(self, event: dict[str, Any]) -> None:
        if self.withdrawn:
            return
        if self.seat.sees(event["audience"]):
            await self.send(event["texts"].get(self.language) or event["texts"][settings.LANGUAGE_CODE])
        elif event["for_others"]:
            await self.send(event["for_others"])
