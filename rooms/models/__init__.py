from rooms.models.assignments import Allowance, Assignment
from rooms.models.code import Aid, Artifact, CodeRun
from rooms.models.flags import Flag
from rooms.models.messages import ChatPicture, Message
from rooms.models.rooms import Membership, Room, RoomInvitation
from rooms.models.runs import Answer, Grade, Picture, Run, latest_status

__all__ = [
    "Aid",
    "Allowance",
    "Answer",
    "Artifact",
    "Assignment",
    "ChatPicture",
    "CodeRun",
    "Flag",
    "Grade",
    "Membership",
    "Message",
    "Picture",
    "Room",
    "RoomInvitation",
    "Run",
    "latest_status",
]
