"""Hands each event to this process's sockets. With a channel each, 200 sockets would unpack one message 200 times."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from redis import RedisError

logger = logging.getLogger(__name__)
Listener = Callable[[dict[str, Any]], Awaitable[None]]
BEAT_SECONDS = 0.5  # The layer rests for a second after losing Redis, so a beat is always lost too.


class Relay:
    def __init__(self) -> None:
        self.listeners: dict[str, set[Listener]] = {}
        self.opening = asyncio.Lock()
        self.channel = ""
        self.beating: asyncio.Task[None] | None = None

    async def add(self, listener: Listener, groups: Iterable[str]) -> None:
        """A listener must return at once, since every other is waiting."""
        self.beating = self.beating or asyncio.create_task(self._beat())
        for group in groups:
            self.listeners.setdefault(group, set()).add(listener)
            await self._subscribe(group)

    async def _open(self) -> None:
        async with self.opening:
            if not self.channel:
                self.channel = await get_channel_layer().new_channel()
                self.relaying = asyncio.create_task(self._relay())

    async def _subscribe(self, group: str) -> None:
        with suppress(RedisError):  # Answers can be saved without Redis, and this is done again when it is back.
            await self._open()
            await get_channel_layer().group_add(group, self.channel)

    async def _beat(self) -> None:
        """The layer reconnects without telling anybody. A gap in these numbers shows that events were lost."""
        for number in itertools.count():
            with suppress(RedisError):
                await self._open()
                await get_channel_layer().send(self.channel, {"beat": number})
            await asyncio.sleep(BEAT_SECONDS)

    async def discard(self, listener: Listener, groups: Iterable[str]) -> None:
        for group in groups:
            if listener in (listeners := self.listeners.get(group, set())):
                listeners.remove(listener)
                if not listeners:
                    del self.listeners[group]
                    with suppress(RedisError):
                        await get_channel_layer().group_discard(group, self.channel)

    async def _relay(self) -> None:
        layer = get_channel_layer()
        next_beat = 0
        while True:
            event = await layer.receive(self.channel)
            if "beat" not in event:
                await self._tell(self.listeners.get(event["group"], ()), event)
                continue
            if event["beat"] != next_beat:
                for group in list(self.listeners):
                    await self._subscribe(group)
                await self._tell(set().union(*self.listeners.values()), {"type": "events.missed"})
            next_beat = event["beat"] + 1

    async def _tell(self, listeners: Iterable[Listener], event: dict[str, Any]) -> None:
        for listener in list(listeners):
            try:
                await listener(event)
            except Exception as error:  # One closing socket must not silence the rest.
                logger.info("A socket did not take an event: %r", error)


relay = Relay()
