"""What a model fills in for one skill. Every text is plain, and bounded: `composing` turns it into an activity."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

LONGEST_LINE = 500
LONGEST_PARAGRAPH = 1500
Line = Annotated[str, StringConstraints(max_length=LONGEST_LINE)]
Paragraph = Annotated[str, StringConstraints(max_length=LONGEST_PARAGRAPH)]
Probe = Literal["apply", "understand", "construct"]
Level = Literal["understand", "apply", "analyse"]
How = Literal["first", "repaired", "fallback"]
# A part of a lesson that can be written again: the explanation, the chart, or a question by its index.
Part = Literal["explanation", "chart"] | int


class Slot(NamedTuple):
    """A question that every lesson has."""

    task: str  # the prompt that asks for it
    level: Level
    probe: Probe | None = None


SLOTS = (
    Slot("understand", "understand"),
    Slot("apply", "apply"),
    Slot("explain", "analyse"),
    Slot("apply", "apply", "apply"),
    Slot("understand", "understand", "understand"),
    Slot("explain", "analyse", "construct"),
)


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Quotation(_Frozen):
    text: Line
    cite: Line  # "name, p. 3"


class Point(_Frozen):
    label: Line
    value: float = Field(allow_inf_nan=False)


class Chart(_Frozen):
    title: Line
    kind: Literal["bar", "line"] = "bar"
    unit: Line = ""
    points: list[Point] = Field(max_length=12)
    cite: Line = ""


class WrongAnswer(_Frozen):
    text: Line
    misconception: Line = ""  # what a student who says this believes; may be empty


class Question(_Frozen):
    text: Paragraph
    answer: Line  # the right choice, or else the step's `Model answer:`
    wrong: list[WrongAnswer] = Field(default=[], max_length=4)  # the other choices, or else likely wrong answers
    choices: bool = True  # False: answered in the student's own words
    hint: Line = ""
    solution: Paragraph = ""
    level: Level = "understand"
    probe: Probe | None = None
    cite: Line = ""


class Lesson(_Frozen):
    explanation: list[Paragraph] = Field(default=[], max_length=16)
    quotations: list[Quotation] = Field(default=[], max_length=6)
    chart: Chart | None = None
    questions: list[Question] = Field(default=[], max_length=10)
    fallback: bool = False  # made from the source without a model


@dataclass(frozen=True)
class Drafted:
    lesson: Lesson
    source: str  # the activity's YAML
    files: dict[str, bytes]
    how: How
    problems: list[str] = field(default_factory=list)  # what the checks found, mended or not
