"""The socket's actions for chatting."""

from typing import Annotated, Any
from uuid import UUID

from pydantic import Field

from rooms.access import Seat
from rooms.actions import Action, Count
from rooms.chat import commands, replying, saying


def _words(text: Any) -> str:
    """Pydantic refuses half of a surrogate pair, which a phone's keyboard can leave behind."""
    return text if isinstance(text, str) else ""


class Chat(Action):
    type = "chat"
    key: UUID
    text: Any
    to: str = ""

    def perform(self, seat: Seat) -> dict[str, Any]:
        saying.send(seat, self.key, _words(self.text), self.to)
        return {"type": "chatted", "key": str(self.key)}


class Edit(Action):
    type = "edit"
    key: UUID
    seq: Count
    text: Any

    def perform(self, seat: Seat) -> dict[str, Any]:
        saying.edit(seat, self.seq, _words(self.text))
        return {"type": "chatted", "key": str(self.key)}


class Delete(Action):
    type = "delete"
    seq: Count

    def perform(self, seat: Seat) -> None:
        saying.delete(seat, self.seq)


class StopReply(Action):
    type = "stop_reply"
    seq: Count

    def perform(self, seat: Seat) -> None:
        replying.stop(seat, self.seq)


class Command(Action):
    type = "command"
    text: Annotated[str, Field(max_length=300)]

    def perform(self, seat: Seat) -> dict[str, Any]:
        return {"type": "panel", "html": commands.obey(seat, self.text.replace("\0", ""))}
