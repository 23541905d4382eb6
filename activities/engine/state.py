"""Where a run stands, and what one turn did to it."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from activities.format.values import as_boolean

from .requests import FeedbackRequest, Question

COMPLETED_KEY = "activity_completed"
# A player's name reaches a model only through an instruction that asks for it. Elsewhere this takes its place.
STAND_IN_NAME = "STUDENT_NAME"
TextKind = Literal["content", "question", "hint", "notice", "solution", "example"]


@dataclass(frozen=True)
class State:
    """A run between turns. States share their values, so treat all of one as read-only."""

    step: str | None = None  # None once the run has ended
    visit: int = 0  # how many steps have been entered
    attempts: int = 0
    misses: int = 0
    metadata: dict[str, Any] = field(default_factory=dict)
    language: str = ""  # empty for English
    cancelled: bool = False
    username: str = ""  # who last answered, or who started the run
    carried: dict[str, Any] = field(default_factory=dict)  # temporary values of the turn that led here
    typed: dict[str, list[str]] = field(default_factory=dict)  # which texts hold a player's words; see Names
    blocks_shown: str = ""  # digest of the step's blocks as last shown, with their language
    asked: str = ""  # digest of what the step last asked
    shuffle_seed: int = 0
    # The rest is for one question that is asked by itself.
    alone: Literal["", "practice", "probe"] = ""
    tries: int = 0  # real answers so far, unlike a request for a hint
    hints: int = 0
    replied: bool = False  # some transition has been played

    @property
    def succeeded(self) -> bool:
        return as_boolean(self.metadata.get(COMPLETED_KEY)) is True

    def to_json(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**data)


@dataclass(frozen=True)
class Text:
    kind: TextKind
    markdown: str
    language: str = ""  # what to translate it into; empty for nothing
    # Both are empty unless the text names the player.
    unnamed: str = ""
    name: str = ""  # escaped for Markdown

    @property
    def for_model(self) -> str:
        """What to translate, or to put in a transcript."""
        return self.unnamed or self.markdown

    def named(self, translation: str) -> str:
        """A translation of `for_model`, with the player's name put back."""
        return translation.replace(STAND_IN_NAME, self.name) if self.unnamed else translation


@dataclass(frozen=True)
class Picture:
    png: bytes
    standing: bool  # replaces the room's standing picture instead of being posted


@dataclass(frozen=True)
class Feedback:
    label: str
    request: FeedbackRequest
    text: str | None = None  # None until it has been written


@dataclass(frozen=True)
class Turn:
    state: State
    shown: list[Text | Picture | Feedback] = field(default_factory=list)
    bucket: str | None = None
    blocked: bool = False  # the transition's conditions refused it
    used_attempt: bool = False
    missed: bool = False
    hinted: bool = False
    entered: list[str] = field(default_factory=list)  # END stands for a step beyond a question asked by itself
    new_question: bool = False  # answers sent before this turn were to a question that is gone
    printed: str = ""  # by scripts, for authors only


@dataclass(frozen=True)
class Heard:
    """An answer that has been through `pre_script` and awaits its bucket."""

    before: State
    state: State
    answer: str
    question: Question
    printed: str = ""


@dataclass(frozen=True)
class Prompt:
    """What an answer box needs."""

    question: Question
    choices: list[str]
    select_all: bool
    attempts_left: int | None  # None on an open step
    section_title: str
    progress: float  # from 0 to 1
