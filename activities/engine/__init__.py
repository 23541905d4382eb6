"""The rules of play, with no Django, network or clock: a state and a command in, a new state and what to show out."""

from .alone import ask_alone, stands_alone, worked_example, worked_solution
from .asking import default_feedback_model, rubric
from .requests import FeedbackRequest, Question
from .rules import decide_by_rule
from .state import Feedback, Heard, Picture, Prompt, State, Text, Turn
from .turns import LONGEST_ANSWER, apply, ask_again, cancel, hear, move_on, prompt, start
from .world import ScriptOutcome, TurnFailed, World

__all__ = [
    "LONGEST_ANSWER",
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
    "apply",
    "ask_again",
    "ask_alone",
    "cancel",
    "decide_by_rule",
    "default_feedback_model",
    "hear",
    "move_on",
    "prompt",
    "rubric",
    "stands_alone",
    "start",
    "worked_example",
    "worked_solution",
]
