from typing import Any

from django.utils.translation import gettext as _

from rooms.access import Refused, Seat
from rooms.actions import Action
from rooms.live import controls


class Help(Action):
    """Raise or lower a hand. Without `asking`, only say which it is."""

    type = "help"
    asking: bool | None = None

    def perform(self, seat: Seat) -> dict[str, Any]:
        member = seat.membership
        if not (seat.plays and member and seat.room.assignment):
            raise Refused(_("Only a student in an assignment can ask for help."))
        if self.asking is not None:
            controls.set_help(member, self.asking)
        member.refresh_from_db(fields=["help_asked"])
        return controls.help_frame(member, member.help_asked is not None)
