from rooms.models.assignments import Allowance, Assignment
from rooms.models.flags import Flag
from rooms.models.messages import Message
from rooms.models.rooms import Membership, Room
from rooms.models.runs import Answer, Grade, Picture, Run, latest_status

__all__ = [
    "Allowance",
    "Answer",
    "Assignment",
    "Flag",
    "Grade",
    "Membership",
    "Message",
    "Picture",
    "Room",
    "Run",
    "latest_status",
]
