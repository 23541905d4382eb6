"""What the engine asks of a model. Every text is already rendered, and `dataclasses.asdict` gives JSON."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Question:
    """What is needed to sort an answer into a bucket."""

    step: str
    context: str  # the step's blocks
    instructions: str
    question: str
    buckets: list[str]
    metadata: dict[str, Any]  # only the keys that the instructions refer to
    model: str


@dataclass(frozen=True)
class FeedbackRequest:
    """What is needed to write one feedback message."""

    system_prompt: str
    instructions: list[str]  # the step's, the prompt's, then the transition's
    background: str  # the activity's rubric
    context: str
    question: str
    answer: str | None  # None when a filter withholds it
    bucket: str
    metadata: dict[str, Any]
    changed: list[str]
    language: str  # empty for English
    model: str
