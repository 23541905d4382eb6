"""Hands each event to this process's sockets. With a channel each, 200 sockets would unpack one message 200 times."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)
Listener = Callable[[dict[str, Any]], Awaitable[None]]


class Relay:
    def __init__(self) -> None:
        self.listeners: dict[str, set[Listener]] = {}
        self.opening = asyncio.Lock()
        self.channel = ""

    async def add(self, listener: Listener, groups: Iterable[str]) -> None:
        """A listener must return at once, since every other is waiting."""
        layer = get_channel_layer()
        async with self.opening:
            if not self.channel:
                self.channel = await layer.new_channel()
                self.relaying = asyncio.create_task(self._relay())
        for group in groups:
            self.listeners.setdefault(group, set()).add(listener)
            await layer.group_add(group, self.channel)

    async def discard(self, listener: Listener, groups: Iterable[str]) -> None:
        for group in groups:
            if listener in (listeners := self.listeners.get(group, set())):
                listeners.remove(listener)
                if not listeners:
                    del self.listeners[group]
                    await get_channel_layer().group_discard(group, self.channel)

    async def _relay(self) -> None:
        layer = get_channel_layer()
        while True:
            event = await layer.receive(self.channel)
            for listener in list(self.listeners.get(event["group"], ())):
                try:
                    await listener(event)
                except Exception as error:  # One closing socket must not silence the rest.
                    logger.info("A socket did not take an event: %r", error)


relay = Relay()
