"""The rules of play, with no Django, network or clock: a state and a command in, a new state and what to show out."""

from .requests import FeedbackRequest, Question
from .state import Feedback, Heard, Picture, Prompt, State, Text, Turn
from .world import ScriptOutcome, TurnFailed, World

__all__ = [
    "Feedback",
    "FeedbackRequest",
    "Heard",
    "Picture",
    "Prompt",
    "Question",
    "ScriptOutcome",
    "State",
    "Text",
    "Turn",
    "TurnFailed",
    "World",
]
