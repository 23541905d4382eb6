"""The socket's actions for playing an activity."""

from typing import Any, Literal
from uuid import UUID

from rooms import answering, assessing, screen
from rooms.access import Seat
from rooms.actions import Action, Count


class Sync(Action):
    type = "sync"
    after: Count
    amendment: Count = 0

    def perform(self, seat: Seat) -> dict[str, Any]:
        return screen.catch_up(seat, self.after, self.amendment)


class Send(Action):
    type = "answer"
    key: UUID
    text: Any
    run: Count
    seen: Count
    certainty: Literal["", "sure", "guessing"] = ""

    def perform(self, seat: Seat) -> dict[str, Any]:
        text = self.text if isinstance(self.text, str) else ""
        status = answering.save(seat, self.run, self.seen, self.key, text, self.certainty)
        return {"type": "update", "answers": {str(self.key): status}}


class Assess(Action):
    type = "assess"

    def perform(self, seat: Seat) -> None:
        assessing.request(seat)
