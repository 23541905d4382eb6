"""Reading stored answers as the evidence that they give."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from activities.format.definitions import Step as StepDefinition
from activities.models import Step
from activities.versions import load
from mastery.models import Item
from mastery.scoring import bucket_score
from rooms.courses import aiding
from rooms.models import Allowance, Answer, Assignment, Message, Run

ASKED_MORE = (Answer.Status.UNSURE, Answer.Status.CONTINUED)


class Given(NamedTuple):
    pk: int
    run_id: int
    visit: int | None
    author_id: int
    seen: int
    bucket: str
    aided: bool
    step_id: int | None
    status: str
    score: float | None
    rescored: bool
    plain_score: float | None
    provisional: bool
    certainty: str
    created: datetime


class Setting(NamedTuple):
    """What matters of an answer's run."""

    purpose: str
    started: datetime
    assignment: int | None
    mode: str | None


class Shown(NamedTuple):
    """What one answer shows about one item."""

    answer_id: int
    item: Item
    learner_id: int
    score: float
    aided: bool
    sure: bool
    misconception: str
    probed: bool
    at: datetime


def runs_in(class_id: int) -> QuerySet[Run]:
    assignments = Assignment.objects.filter(school_class=class_id)
    return Run.objects.filter(Q(room__assignment__in=assignments) | Q(room__school_class=class_id))


def teachers_score(items: Iterable[Item], step: StepDefinition, bucket: str, plain: float | None) -> float | None:
    """The first of these items' own scores for the bucket, or else the `plain` one that the activity gave."""
    for item in items:
        # With no score where the activity states one, the branch was refused, and so it earns nothing.
        if bucket in item.scores and not (plain is None and bucket_score(step, bucket, stayed=False) is not None):
            score: float | None = item.scores[bucket]
            return score
    return plain


class Answers:
    """Some whole visits in one class, with every item that the class takes for their steps."""

    def __init__(
        self,
        answers: QuerySet[Answer],
        settings: dict[int, Setting],
        steps: dict[int, tuple[UUID, StepDefinition]],
        items: Iterable[Item],
        resets: dict[tuple[int | None, int], datetime],
    ) -> None:
        found = answers.filter(Q(visit__isnull=False) | Q(status__in=ASKED_MORE)).order_by("pk")
        self.given = [Given(*row) for row in found.values_list(*Given._fields) if row[1] in settings]
        self.settings, self.steps, self.resets = settings, steps, resets
        self.items: dict[UUID, list[Item]] = defaultdict(list)
        for item in items:
            self.items[item.identity].append(item)

    @classmethod
    def of_runs(cls, runs: QuerySet[Run], items: Iterable[Item], visit: int | None = None) -> "Answers":
        rows = runs.values_list("pk", "version", "purpose", "started", "room__assignment", "room__assignment__mode")
        settings = {row[0]: Setting(*row[2:]) for row in rows}
        found = Step.objects.filter(section__version__in={row[1] for row in rows}).order_by()
        playable = cache(load)
        steps = {
            pk: (identity, playable(version).activity.steps[key])
            for pk, identity, key, version in found.values_list("pk", "identity", "key", "section__version")
        }
        allowances = Allowance.objects.filter(assignment__in={each.assignment for each in settings.values()})
        reset = allowances.exclude(reset=None).values_list("assignment", "student", "reset")
        answers = Answer.objects.filter(Q() if visit is None else Q(visit=visit) | Q(visit=None), run__in=runs)
        return cls(answers, settings, steps, items, {(link, who): at for link, who, at in reset if at})

    def graded(self) -> Iterator[tuple[Given, StepDefinition, list[Item], float | None]]:
        """Each answer to an item, with its step, its items and the score that the activity gave it."""
        for answer in self.given:
            if answer.status == Answer.Status.DONE and answer.step_id in self.steps:
                identity, step = self.steps[answer.step_id]
                if identity in self.items:
                    yield answer, step, self.items[identity], answer.plain_score if answer.rescored else answer.score

    def shown(self) -> Iterator[Shown]:
        led = {pk for pk, setting in self.settings.items() if setting.mode == Assignment.Mode.LED}
        said = (aiding.Said._make((*answer[:7], answer.run_id in led)) for answer in self.given)
        aided = aiding.aided(said, self._hint_between)
        for answer, step, items, plain in self.graded():
            setting = self.settings[answer.run_id]
            reset = self.resets.get((setting.assignment, answer.author_id))
            if answer.provisional or (reset and setting.started < reset):
                continue
            transition = step.transitions.get(answer.bucket)
            misconception = (transition and transition.misconception) or ""
            how = (answer.pk in aided, answer.certainty == "sure", misconception, setting.purpose == Run.Purpose.PROBE)
            for item in items:
                if (score := teachers_score([item], step, answer.bucket, plain)) is not None:
                    yield Shown(answer.pk, item, answer.author_id, score, *how, answer.created)

    def _hint_between(self, first: aiding.Said, last: aiding.Said) -> bool:
        hints, places = self._places
        return any(places.get(first.pk, 0) < seq < places.get(last.pk, 0) for seq in hints[last.run])

    @cached_property
    def _places(self) -> tuple[dict[int, list[int]], dict[int, int]]:
        """Where hints and answers came in their rooms. It is seldom needed."""
        runs = {answer.run_id for answer in self.given if answer.bucket in aiding.NO_AID}
        messages = Message.objects.filter(run__in=runs, kind__in=[Message.Kind.HINT, Message.Kind.ANSWER])
        hints, places = defaultdict(list), {}
        for run, kind, answer, seq in messages.values_list("run", "kind", "answer", "seq"):
            if kind == Message.Kind.HINT:
                hints[run].append(seq)
            else:
                places[answer] = seq
        return hints, places
