"""Only a few chats are at a server at once, which leaves it room for grading. Classes take turns at those places."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from activities.llm import admission, fairness, stopping
from activities.llm.endpoints import Endpoint
from rooms.models import Room
from rooms.queues import lane_of


class ChatDoor(admission.Door):
    def limit(self) -> float:
        return 1 if self.endpoint.builtin else settings.MODEL_CHATS_AT_ONCE


_doors: dict[str, ChatDoor] = {}  # By address, since one server may have several models.


@contextmanager
def place_at(endpoint: Endpoint, room: Room) -> Iterator[None]:
    door = _doors.setdefault(endpoint.url, ChatDoor(endpoint))
    with door.entered(admission.Call(lane=lane_of(room), rank=fairness.REPLYING)):
        stopping.pause()
        yield
