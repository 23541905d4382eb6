from rooms.models.assignments import Allowance, Assignment
from rooms.models.code import Aid, Artifact, CodeRun
from rooms.models.drafting import DraftedSkill, Drafting
from rooms.models.flags import Flag
from rooms.models.goals import Goal
from rooms.models.messages import ChatPicture, Message
from rooms.models.proposals import Proposal, ProposalSource
from rooms.models.review import AskedQuestion, Confirmation, Regrade, RegradeChange
from rooms.models.rooms import Membership, Room, RoomInvitation
from rooms.models.runs import Answer, Grade, Picture, Run, latest_status

__all__ = [
    "Aid",
    "Allowance",
    "Answer",
    "Artifact",
    "AskedQuestion",
    "Assignment",
    "ChatPicture",
    "CodeRun",
    "Confirmation",
    "DraftedSkill",
    "Drafting",
    "Flag",
    "Goal",
    "Grade",
    "Membership",
    "Message",
    "Picture",
    "Proposal",
    "ProposalSource",
    "Regrade",
    "RegradeChange",
    "Room",
    "RoomInvitation",
    "Run",
    "latest_status",
]
