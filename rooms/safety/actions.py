"""The socket's actions for reporting and moderating. Each names a message, and so its author."""

from typing import Any, Literal

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from rooms.access import Refused, Seat
from rooms.actions import Action, Count
from rooms.models import Message
from rooms.safety import flags, moderating


def _message(seat: Seat, seq: int) -> Message:
    message = get_object_or_404(seat.room.messages, seq=seq)
    if not seat.sees(message.audience_id):
        raise Http404
    return message


def _must_teach(seat: Seat) -> None:
    if not seat.teaches:
        raise Refused(_("Only this room's teachers can do that."))


class Report(Action):
    type = "report"
    seq: Count

    def perform(self, seat: Seat) -> dict[str, Any]:
        flags.report(seat, _message(seat, self.seq))
        return {"type": "safety", "text": _("Reported to your teacher. Other students are not told.")}


class Hide(Action):
    type = "hide"
    seq: Count
    hidden: bool = True

    def perform(self, seat: Seat) -> None:
        _must_teach(seat)
        moderating.set_hidden(seat.user, _message(seat, self.seq), self.hidden)


class Moderate(Action):
    type = "moderate"
    seq: Count
    measure: Literal["mute", "remove"]

    def perform(self, seat: Seat) -> dict[str, Any]:
        _must_teach(seat)
        membership = moderating.students_in(seat.room).filter(user=_message(seat, self.seq).author_id).first()
        if not membership:
            raise Refused(_("No student in this room wrote that."))
        moderating.take_measure(seat.user, membership, self.measure)
        done = _("%s is muted.") if self.measure == "mute" else _("%s is removed.")
        undo = _("To undo it, open More, then Mute or remove.")
        return {"type": "safety", "text": f"{done % membership.user} {undo}"}
