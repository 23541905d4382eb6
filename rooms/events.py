"""Telling a room's browsers that something changed. One that misses an event catches up from the database."""

import asyncio
import json
import logging
import threading
from functools import cache
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer
from redis import RedisError

logger = logging.getLogger(__name__)


def group(room_id: UUID) -> str:
    return f"room.{room_id.hex}"


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # The channel layer keeps a connection for each event loop, so one lasting loop means one lasting connection.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="events", daemon=True).start()
    return loop


async def _send(room_id: UUID, event: dict[str, Any]) -> None:
    try:
        await get_channel_layer().group_send(group(room_id), event)
    except RedisError as error:
        logger.warning("Redis did not take an event: %s", error)


def publish(
    room_id: UUID, payload: dict[str, Any], audience: int | None = None, for_others: dict[str, Any] | None = None
) -> None:
    event = {
        "type": "room.event",
        "text": json.dumps(payload),
        "audience": audience,
        "for_others": for_others and json.dumps(for_others),
    }
    asyncio.run_coroutine_threadsafe(_send(room_id, event), _loop())
