"""Telling a room's browsers that something changed. One that misses an event catches up from the database."""

import json
import logging
from collections.abc import Callable
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.utils import translation
from redis import RedisError

logger = logging.getLogger(__name__)
TALKING = "talking"  # The group of every socket in a room with no assignment.
Frame = dict[str, Any]


def group(room_id: UUID) -> str:
    return f"room.{room_id.hex}"


def person(user_id: int) -> str:
    return f"person.{user_id}"


def _send(to: str, event: dict[str, Any]) -> None:
    """As the channel layer's `group_send` would, without the cost of a trip to an event loop's thread."""
    from rooms.queues import redis  # Late, since signals import this module before the models are ready.

    try:
        redis().publish(f"asgi__group__{to}", get_channel_layer().serialize(event | {"group": to}))
    except RedisError as error:
        logger.warning("Redis did not take an event: %s", error)


def _texts(payload: Frame | Callable[[], Frame]) -> dict[str, str]:
    if not callable(payload):
        return {settings.LANGUAGE_CODE: json.dumps(payload)}
    return {language: json.dumps(translation.override(language)(payload)()) for language, _name in settings.LANGUAGES}


def publish(
    room_id: UUID, payload: Frame | Callable[[], Frame], audience: int | None = None, for_others: Frame | None = None
) -> None:
    """For a frame with the site's own words in it, give a function: it is called once in each language."""
    event = {
        "type": "room.event",
        "texts": _texts(payload),
        "audience": audience,
        "for_others": for_others and json.dumps(for_others),
    }
    _send(group(room_id), event)


def recheck(to: str) -> None:
    """Once this transaction commits, have the sockets of a `group` or a `person` take their seats again."""
    transaction.on_commit(lambda: _send(to, {"type": "seat.changed"}))
