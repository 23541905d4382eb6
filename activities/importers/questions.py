"""Questions as every kind of file gives them, before they become steps."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from textwrap import shorten
from typing import Literal

from activities.format.definitions import MatchRule
from activities.importers.wording import Wording

MAX_QUESTIONS = 2_000
MAX_ANSWERS = 100
MAX_CHARACTERS = 30_000
NOTHING = Wording()


class NotImportable(ValueError):
    """Nothing can be made of the file. The message names the cause and the fix."""


class LeftOut(ValueError):
    """Nothing can be made of one question. The message says why."""


@dataclass(frozen=True)
class Answer:
    text: str
    score: float
    feedback: Wording = NOTHING
    # What accepts a typed answer, where that is not its text.
    rule: MatchRule | None = None


@dataclass
class Question:
    kind: Literal["choice", "select_all", "typed", "essay", "description"]
    text: Wording
    answers: list[Answer] = field(default_factory=list)
    title: str = ""
    section: str = ""
    shuffle: bool = False
    hints: list[Wording] = field(default_factory=list)
    # The reply to a wrong answer that has none of its own.
    if_wrong: Wording = NOTHING
    # Shown once the question is over, however it went.
    explanation: Wording = NOTHING


@dataclass
class Bank:
    """A file's questions, and what could not be carried over."""

    questions: list[Question] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def note(self, where: str, message: str) -> None:
        self.left_out.append(f"{where}: {message}")
        if len(self.left_out) > 5 * MAX_QUESTIONS:
            raise NotImportable(f"Too much of this file cannot be read. {self.left_out[0]}")

    def skip(self, where: str, text: str, why: object) -> None:
        self.note(where, f"{excerpt(text)} was left out, because {why}.")

    def add(self, where: str, question: Question) -> None:
        """Raises LeftOut if it could not be played."""
        if not question.text.markdown:
            raise LeftOut("it has no question text")
        if len(question.answers) > MAX_ANSWERS:
            raise LeftOut(f"it has more than {MAX_ANSWERS} answers")
        if not all(answer.text for answer in question.answers):
            raise LeftOut("one of its answers has no text")
        if question.kind not in ("essay", "description") and not any(answer.score > 0 for answer in question.answers):
            raise LeftOut("no answer is marked as right")
        best = max((answer.score for answer in question.answers), default=1)
        if best < 1 and question.kind != "select_all":
            self.note(where, "No answer had full marks, so the best was given them.")
            question.answers = [replace(one, score=1) if one.score == best else one for one in question.answers]
        if question.kind in ("choice", "select_all"):
            self._distinguish(where, question)
        self.questions.append(question)
        if len(self.questions) > MAX_QUESTIONS:
            raise NotImportable(f"The file has more than {MAX_QUESTIONS:,} questions. Split it into several.")

    def _distinguish(self, where: str, question: Question) -> None:
        distinct: dict[str, Answer] = {}
        for answer in question.answers:
            if distinct.setdefault(answer.text, answer).score != answer.score:
                raise LeftOut(f"the choice {excerpt(answer.text)} is given twice, with different marks")
        if len(distinct) < 2:
            raise LeftOut("it has only one choice")
        if len(distinct) < len(question.answers):
            self.note(where, "A choice was given twice, and only the first was kept.")
        question.answers = list(distinct.values())


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LeftOut(f"it is longer than {MAX_CHARACTERS:,} characters")


def number_rule(number: Decimal, tolerance: Decimal) -> MatchRule:
    return MatchRule(number=float(number), tolerance=float(abs(tolerance)))


def abridged(text: str, width: int = 60) -> str:
    short = shorten(text[: 4 * width], width, placeholder="…")
    # Not every script puts spaces between its words.
    return text.strip()[: width - 1] + "…" if short == "…" else short


def excerpt(text: str) -> str:
    return f"“{abridged(text)}”"
