"""Daphne takes a response as fast as it is given, so a video sent to a slow reader would wait whole in memory."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

Application = Callable[[Any, Any, Any], Awaitable[None]]


class Valve(asyncio.Event):
    """A Twisted push producer, which the connection pauses while its buffer is full."""

    pauseProducing = asyncio.Event.clear
    resumeProducing = stopProducing = asyncio.Event.set


def at_the_readers_pace(application: Application) -> Application:
    async def paced(scope: Any, receive: Any, send: Any) -> None:
        if not isinstance(send, partial):  # Not Daphne, whose `send` is bound to the Twisted request.
            await application(scope, receive, send)
            return
        request, valve = send.args[0], Valve()
        valve.set()

        async def send_in_turn(message: dict[str, Any]) -> None:
            if not message.get("more_body") or request.channel is None:
                await send(message)
                return
            request.registerProducer(valve, True)
            try:
                await send(message)
                await valve.wait()
            finally:
                if request.channel is not None:
                    request.unregisterProducer()

        await application(scope, receive, send_in_turn)

    return paced
