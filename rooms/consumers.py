"""A room's socket. It saves answers and relays events, and never waits for a model or a script."""

import json
import logging
import time
from typing import Annotated, Any, Literal
from uuid import UUID

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import Error
from django.http import Http404
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, TypeAdapter

from rooms import answering, assessing, events, screen
from rooms.access import Seat
from rooms.database import await_database

logger = logging.getLogger(__name__)

Count = Annotated[int, Field(ge=0, lt=2**31)]
MOST_REQUESTS_A_SECOND = 200


class Sync(BaseModel):
    type: Literal["sync"]
    after: Count


class Send(BaseModel):
    type: Literal["answer"]
    key: UUID
    text: Any
    run: Count
    seen: Count


class Assess(BaseModel):
    type: Literal["assess"]


REQUESTS: TypeAdapter[Sync | Send | Assess] = TypeAdapter(Annotated[Sync | Send | Assess, Field(discriminator="type")])


class RoomConsumer(AsyncWebsocketConsumer):
    seat: Seat
    second = requests_this_second = 0

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would visit another thread for every event, to tidy connections that this class never opens.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        try:
            self.seat = await await_database(Seat, self.scope["user"], self.scope["url_route"]["kwargs"]["room_id"])
        except Http404:
            await self.close()
            return
        self.groups = [events.group(self.seat.room.pk)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._flooded():
            await self.close(4429)
            return
        request = None
        try:
            request = REQUESTS.validate_python(json.loads(text_data or ""))
            reply = await await_database(self._handle, request)
        except (ValueError, RecursionError):
            reply = {"type": "refused", "reason": _("That could not be understood. Reload the page.")}
        except answering.Refused as refusal:
            reply = {"type": "refused", "reason": str(refusal)}
            if isinstance(request, Send):
                reply["key"] = str(request.key)
        except Error as error:
            # The browser keeps its answer, and sends it again until it is acknowledged.
            logger.warning("The database failed a socket's request: %s", type(error).__name__)
            reply = {"type": "trouble", "reason": _("The server cannot save just now. Keep this page open.")}
        if reply:
            await self.send(json.dumps(reply))

    def _handle(self, request: Sync | Send | Assess) -> dict[str, Any]:
        if isinstance(request, Sync):
            return screen.catch_up(self.seat, request.after)
        if isinstance(request, Assess):
            assessing.request(self.seat)
            return {}
        text = request.text if isinstance(request.text, str) else ""
        status = answering.save(self.seat, request.run, request.seen, request.key, text)
        return {"type": "update", "answers": {str(request.key): status}}

    def _flooded(self) -> bool:
        second = int(time.monotonic())
        self.requests_this_second = self.requests_this_second + 1 if second == self.second else 1
        self.second = second
        return self.requests_this_second > MOST_REQUESTS_A_SECOND

    async def room_event(self, event: dict[str, Any]) -> None:
        if text := event["text"] if self.seat.sees(event["audience"]) else event["for_others"]:
            await self.send(text)
