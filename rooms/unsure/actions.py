from rooms.access import Seat
from rooms.actions import Action, Count
from rooms.unsure import appeals


class Appeal(Action):
    type = "appeal"
    seq: Count

    def perform(self, seat: Seat) -> None:
        appeals.appeal(seat, self.seq)
