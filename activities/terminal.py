"""One learner's run of an activity, outside any room. `play_activity` prints it, and the editor's preview shows it."""

import base64
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from activities import engine
from activities.format.definitions import Activity, Step
from activities.programs import TestsCannotRun
from activities.world import real_world

LEARNER = "Student 1"


class NeedsModel(engine.TurnFailed):
    """No rule sorts the answer, and no model is there to."""


@dataclass(frozen=True)
class Message:
    kind: str  # that of an engine.Text, or feedback or assessment
    markdown: str
    label: str = ""

    def __str__(self) -> str:
        return f"**{self.label}**\n\n{self.markdown}" if self.label else self.markdown


@dataclass(frozen=True)
class Sorted:
    bucket: str
    stage: str  # rule, tests, model or forced
    confidence: float | None = None
    tests: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Played:
    """What one line led to. Nothing was sorted at the start or in a failed turn."""

    messages: list[Message | engine.Picture]
    sorted: Sorted | None = None

    @property
    def bucket(self) -> str | None:
        return self.sorted.bucket if self.sorted else None

    @property
    def shown(self) -> list[str | engine.Picture]:
        results = [describe_tests(self.sorted.tests)] if self.sorted and self.sorted.tests else []
        return [*results, *(str(item) if isinstance(item, Message) else item for item in self.messages)]


class Models:
    """The model calls of a run. Making one imports the client library, which takes most of a second."""

    def __init__(self, tell_outage: Callable[[str], None]) -> None:
        from activities import grading
        from activities.llm import gateway, writing

        self.grading = grading
        self.writing = writing
        self._unavailable = gateway.ModelUnavailable
        self._tell_outage = tell_outage

    def grade(self, step: Step, heard: engine.Heard) -> Sorted:
        try:
            grade = self.grading.grade(step, heard.question, heard.answer)
        except self._unavailable as error:
            notice = "The model is not answering, so no attempt was used. Please try again."
            raise NeedsModel(notice, str(error)) from error
        return Sorted(grade.bucket, grade.stage, grade.probabilities.get(grade.bucket))

    def write(self, call: Callable[..., str], *arguments: object) -> str:
        """Written text, or "" if the model could not give it: that never fails a turn."""
        try:
            return call(*arguments)
        except self._unavailable as error:
            self._tell_outage(str(error))
            return ""


class Player:
    def __init__(
        self,
        activity: Activity,
        name: str,
        seed: int | None,
        model: bool,
        tell_author: Callable[[str], None],
        tell_outage: Callable[[str], None] | None = None,
    ) -> None:
        self.activity = activity
        self.name = name
        self.state = engine.State()
        self.transcript: list[tuple[str, str]] = []
        self._world = real_world(activity, seed, model=model)
        self._models = Models(tell_outage or tell_author) if model else None
        self._tell_author = tell_author
        self._translations: dict[tuple[str, str], str] = {}

    def start(self, at: str | None) -> Played:
        return Played(self._show(engine.start(self.activity, self._world, self.name, at)))

    def answer(self, line: str) -> Played:
        """Plays a line as typed in the terminal."""
        if self.state.step is None:
            self._tell_author("The run has ended, so that answer was not used.")
            return Played([])
        bucket, answer = split_forced(line, self.activity.steps[self.state.step].buckets)
        try:
            return self.take_turn(answer, bucket)
        except engine.TurnFailed as failure:
            self._tell_author(failure.detail)
            return Played([Message("notice", failure.notice)])

    def take_turn(self, answer: str, bucket: str | None) -> Played:
        """Raises TurnFailed, leaving the run as it was."""
        heard = self.hear(answer)
        chosen = self.sort(heard) if bucket is None else Sorted(bucket, "forced")
        turn = engine.apply(self.activity, heard, chosen.bucket, self._world)
        self.transcript.append((LEARNER, answer))
        return Played(self._show(turn), chosen)

    def hear(self, answer: str) -> engine.Heard:
        return engine.hear(self.activity, self.state, answer, self.name, self._world)

    def sort(self, heard: engine.Heard) -> Sorted:
        step = self.activity.steps[heard.question.step]
        if step.code:
            return _tested(step, heard)
        if self._models:
            return self._models.grade(step, heard)
        if bucket := engine.decide_by_rule(step, heard.answer):
            return Sorted(bucket, "rule")
        raise NeedsModel(
            "That answer needs a model to sort it, so no attempt was used.",
            f"Without a model, start the line with a bucket: {', '.join(f'@{name}' for name in step.buckets)}.",
        )

    def _show(self, turn: engine.Turn) -> list[Message | engine.Picture]:
        self.state = turn.state
        self._tell_author(turn.printed)
        shown: list[Message | engine.Picture] = []
        for item in turn.shown:
            if isinstance(item, engine.Picture):
                shown.append(item)
            elif isinstance(item, engine.Text):
                shown.append(Message(item.kind, self._translated(item)))
                self.transcript.append(("Activity", item.for_model))
            elif (feedback := self._feedback(item)).markdown:
                shown.append(feedback)
                self.transcript.append(("Activity", str(feedback)))
        if self.state.step is None and (assessment := self._assessment()):
            shown.append(Message("assessment", assessment))
        return shown

    def _translated(self, text: engine.Text) -> str:
        key = (text.for_model, text.language)
        if self._models and text.language and not self._translations.get(key):
            model = engine.default_feedback_model(self.activity)
            self._translations[key] = self._models.write(self._models.writing.translate, *key, model)
        return text.named(self._translations.get(key, "")) or text.markdown

    def _feedback(self, feedback: engine.Feedback) -> Message:
        text = feedback.text or ""
        if self._models and feedback.text is None:
            text = self._models.write(self._models.writing.feedback, feedback.request)
        return Message("feedback", text, feedback.label)

    def _assessment(self) -> str:
        if not self._models:
            return ""
        rubric, model = engine.rubric(self.activity, self.state), engine.default_feedback_model(self.activity)
        assess = self._models.writing.assess
        return self._models.write(assess, rubric, self.transcript, LEARNER, self.state.language, model)


def _tested(step: Step, heard: engine.Heard) -> Sorted:
    from activities import grading

    try:
        grade = grading.grade(step, heard.question, heard.answer)
    except TestsCannotRun as error:
        notice = "Programs cannot be run just now, so no attempt was used. Please try again."
        raise engine.TurnFailed(notice, str(error)) from error
    return Sorted(grade.bucket, grade.stage, tests=grade.tests)


def describe_tests(tests: list[dict[str, Any]]) -> str:
    """The results as Markdown, with what each visible test was given and printed."""
    parts = [f"{sum(test['passed'] for test in tests)} of {len(tests)} tests passed."]
    for test in tests:
        if test["hidden"]:
            parts.append(f"Hidden test: {'passed' if test['passed'] else 'not passed'}")
            continue
        verdict = "passed" if test["passed"] else "failed" if test["ran"] else "not run"
        parts.append(f"{test['name']}: {verdict}. {test.get('stopped', '')}".rstrip())
        labels = {"input": "Input", "expected": "Expected output", "printed": "Actual output", "errors": "Errors"}
        parts += [f"{label}:\n\n{textwrap.indent(test[key], '    ')}" for key, label in labels.items() if test.get(key)]
    return "\n\n".join(parts)


def split_forced(line: str, buckets: list[str]) -> tuple[str | None, str]:
    """Read `@bucket text` as (bucket, text). A bucket's name may hold spaces, and `@@` starts an answer with `@`."""
    if line.startswith("@@") or not line.startswith("@"):
        return None, line.removeprefix("@")
    named = [name for name in buckets if f"{line} ".startswith((f"@{name} ", f"@{name}\t"))]
    bucket = max(named, key=len, default=line.split()[0][1:])
    return bucket, line[1 + len(bucket) :].lstrip()


def as_markdown(item: str | engine.Picture) -> str:
    if isinstance(item, str):
        return item
    return f"![Picture](data:image/png;base64,{base64.b64encode(item.png).decode()})"
