"""The socket's actions for running code."""

from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from rooms.access import Refused, Seat
from rooms.actions import Action, Count
from rooms.code import helping, runs


class RunCode(Action):
    type = "run_code"
    key: UUID
    seq: Count
    language: str
    code: str
    stdin: str = ""

    def perform(self, seat: Seat) -> dict[str, Any]:
        runs.start(seat, runs.draft(self.language, self.code, self.stdin), key=self.key, source=self.seq)
        return {"type": "code_taken", "key": str(self.key)}


class CancelCode(Action):
    type = "cancel_code"
    key: UUID
    seq: Count

    def perform(self, seat: Seat) -> dict[str, Any]:
        run = runs.seen_at(seat, self.seq)
        if not (seat.teaches or run.author_id == seat.user.pk):
            raise Refused(_("Only the person who ran this, or a teacher, can cancel it."))
        runs.cancel(run)
        return {"type": "code_taken", "key": str(self.key)}


class ExplainCode(Action):
    type = "explain_code"
    key: UUID
    seq: Count
    fix: bool = False

    def perform(self, seat: Seat) -> dict[str, Any]:
        helping.ask(seat, self.key, runs.seen_at(seat, self.seq), self.fix)
        return {"type": "code_taken", "key": str(self.key)}
