"""One learner's run of an activity, from lines of text to messages. `play_activity` prints them."""

import base64
from collections.abc import Callable
from dataclasses import dataclass

from activities import engine
from activities.format.definitions import Activity, Step
from activities.world import real_world

LEARNER = "Student 1"


@dataclass(frozen=True)
class Played:
    """What one line led to. The bucket is None at the start and after a failed turn."""

    bucket: str | None
    shown: list[str | engine.Picture]


class Models:
    """The model calls of a run. Making one imports the client library, which takes most of a second."""

    def __init__(self, tell_author: Callable[[str], None]) -> None:
        from activities import grading
        from activities.llm import gateway, writing

        self.grading = grading
        self.writing = writing
        self._unavailable = gateway.ModelUnavailable
        self._tell_author = tell_author

    def grade(self, step: Step, heard: engine.Heard) -> str:
        try:
            return self.grading.grade(step, heard.question, heard.answer).bucket
        except self._unavailable as error:
            notice = "The model is not answering, so no attempt was used. Please try again."
            raise engine.TurnFailed(notice, str(error)) from error

    def write(self, call: Callable[..., str], *arguments: object) -> str:
        """Written text, or "" if the model could not give it: that never fails a turn."""
        try:
            return call(*arguments)
        except self._unavailable as error:
            self._tell_author(str(error))
            return ""


class Player:
    def __init__(
        self, activity: Activity, name: str, seed: int | None, model: bool, tell_author: Callable[[str], None]
    ) -> None:
        self.activity = activity
        self.name = name
        self.state = engine.State()
        self._world = real_world(activity, seed, model=model)
        self._models = Models(tell_author) if model else None
        self._tell_author = tell_author
        self._transcript: list[tuple[str, str]] = []
        self._translations: dict[tuple[str, str], str] = {}

    def start(self, at: str | None) -> Played:
        return self._show(engine.start(self.activity, self._world, self.name, at))

    def answer(self, line: str) -> Played:
        if self.state.step is None:
            self._tell_author("The run has ended, so that answer was not used.")
            return Played(None, [])
        step = self.activity.steps[self.state.step]
        bucket, answer = split_forced(line, step.buckets)
        try:
            heard = engine.hear(self.activity, self.state, answer, self.name, self._world)
            if bucket is None:
                bucket = self._classify(step, heard)
            turn = engine.apply(self.activity, heard, bucket, self._world)
        except engine.TurnFailed as failure:
            self._tell_author(failure.detail)
            return Played(None, [failure.notice])
        self._transcript.append((LEARNER, answer))
        return self._show(turn)

    def _classify(self, step: Step, heard: engine.Heard) -> str:
        if self._models:
            return self._models.grade(step, heard)
        if bucket := engine.decide_by_rule(step, heard.answer):
            return bucket
        raise engine.TurnFailed(
            "That answer needs a model to sort it, so no attempt was used.",
            f"Without a model, start the line with a bucket: {', '.join(f'@{name}' for name in step.buckets)}.",
        )

    def _show(self, turn: engine.Turn) -> Played:
        self.state = turn.state
        self._tell_author(turn.printed)
        shown: list[str | engine.Picture] = []
        for item in turn.shown:
            if isinstance(item, engine.Picture):
                shown.append(item)
            elif isinstance(item, engine.Text):
                shown.append(self._translated(item))
                self._transcript.append(("Activity", item.for_model))
            elif feedback := self._feedback(item):
                shown.append(feedback)
                self._transcript.append(("Activity", feedback))
        if self.state.step is None and (assessment := self._assessment()):
            shown.append(assessment)
        return Played(turn.bucket, shown)

    def _translated(self, text: engine.Text) -> str:
        key = (text.for_model, text.language)
        if self._models and text.language and not self._translations.get(key):
            model = engine.default_feedback_model(self.activity)
            self._translations[key] = self._models.write(self._models.writing.translate, *key, model)
        return text.named(self._translations.get(key, "")) or text.markdown

    def _feedback(self, feedback: engine.Feedback) -> str:
        text = feedback.text or ""
        if self._models and feedback.text is None:
            text = self._models.write(self._models.writing.feedback, feedback.request)
        return f"**{feedback.label}**\n\n{text}" if feedback.label and text else text

    def _assessment(self) -> str:
        if not self._models:
            return ""
        rubric, model = engine.rubric(self.activity, self.state), engine.default_feedback_model(self.activity)
        assess = self._models.writing.assess
        return self._models.write(assess, rubric, self._transcript, LEARNER, self.state.language, model)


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
