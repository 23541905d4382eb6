"""What a browser may ask for over a room's socket. To add one, subclass Action in a module that is listed here."""

from functools import cache
from importlib import import_module
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, Field

from rooms.access import Seat

MODULES = ["playing", "chat.actions", "safety.actions", "live.actions", "code.actions", "unsure.actions"]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class Action(BaseModel):
    type: ClassVar[str]

    def perform(self, seat: Seat) -> dict[str, Any] | None:
        """Runs on a database thread, so it must be quick. Gives a frame for this browser alone, or raises Refused."""
        raise NotImplementedError


@cache
def actions() -> dict[str, type[Action]]:
    for name in MODULES:
        import_module(f"rooms.{name}")
    return {action.type: action for action in Action.__subclasses__()}
