"""How many runs of an activity took each way, where they stopped, and which steps were hardest."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from django.db.models import QuerySet

from activities.format import END
from activities.models import Step, Version
from activities.versions import load
from mastery.scoring import PASSING_SCORE
from reports.teaching.trails import Trails, Visit
from rooms.models import Answer, Run

MOST_RUNS = 1000
HARDEST_SHOWN = 5


class Graded(NamedTuple):
    visit: int
    pk: int
    author: int
    step: int
    bucket: str
    score: float | None
    provisional: bool


@dataclass
class Marks:
    """Each student's first marked answer to one step."""

    students: int = 0
    wrong: Counter[str] = field(default_factory=Counter)

    @property
    def missed(self) -> int:
        return self.wrong.total()

    @property
    def percent(self) -> int:
        return round(100 * self.missed / self.students)

    @property
    def commonest(self) -> str:
        return self.wrong.most_common(1)[0][0]


class Paths:
    """Steps are named by their keys in the given version, and by None if it no longer has them."""

    def __init__(self, version: Version, runs: QuerySet[Run]) -> None:
        self.entered: Counter[str | None] = Counter()
        self.taken: Counter[tuple[str | None, str | None]] = Counter()
        self.open: Counter[str | None] = Counter()
        self.cancelled: Counter[str | None] = Counter()
        self.marks: dict[str, Marks] = defaultdict(Marks)
        self.provisional = 0

        latest = list(runs.order_by("-pk").values_list("pk", "version", "status", "at_step")[:MOST_RUNS])
        self.runs = len(latest)
        self.versions = {each for _pk, each, _status, _step in latest}
        steps = Step.objects.filter(section__version__in={*self.versions, version.pk}).order_by()
        rows = list(steps.values_list("pk", "section__version", "key", "identity"))
        keys_now = {identity: key for _pk, each, key, identity in rows if each == version.pk}
        self._keys = {pk: key for pk, _version, key, _identity in rows}
        self._now = {(each, key): keys_now.get(identity) for _pk, each, key, identity in rows}
        self._trails = {each: Trails(load(each).activity) for each in self.versions}
        self._marked: set[tuple[int, str]] = set()

        answers = defaultdict(list)
        graded = Answer.objects.filter(run__in=[run[0] for run in latest], step__isnull=False)
        for run, *answer in graded.values_list("run", *Graded._fields):
            answers[run].append(Graded._make(answer))
        # A cancelled run forgets its step, but not how many it had entered.
        stopped = Run.objects.filter(pk__in=[run[0] for run in latest if run[2] == Run.Status.CANCELLED])
        entered = {pk: json.loads(state).get("visit", 0) for pk, state in stopped.values_list("pk", "state_json")}
        for pk, each, status, at_step in reversed(latest):
            answers[pk].sort(key=lambda answer: (answer.visit or 0, answer.pk))
            self._follow(each, status, self._keys.get(at_step), entered.get(pk, 0), answers[pk])
            self._mark(each, answers[pk])

    @property
    def finished(self) -> int:
        return self.entered[END]

    @property
    def unfinished(self) -> int:
        return self.runs - self.finished

    @property
    def stopped(self) -> Counter[str | None]:
        return self.open + self.cancelled

    def hardest(self) -> list[tuple[str, Marks]]:
        """Two right answers are added to each step, so that one student's slip does not head the list."""
        missed = [(key, marks) for key, marks in self.marks.items() if marks.missed]
        return sorted(missed, key=lambda each: -each[1].missed / (each[1].students + 2))[:HARDEST_SHOWN]

    def _follow(self, version: int, status: str, at: str | None, entered: int, answers: list[Graded]) -> None:
        trails = self._trails[version]
        last_answers = {(answer.visit, answer.step): answer for answer in answers}
        visits = [Visit(self._keys[answer.step], answer.bucket) for answer in last_answers.values()]
        before = visits[-1] if visits else None
        if status == Run.Status.COMPLETED:
            last: str | None = END
        elif status == Run.Status.PLAYING:
            last = None if before and before.step == at else at
        else:
            last = None if answers and entered <= (answers[-1].visit or 0) else trails.next_question(before)
        trail = [key if key == END else self._now[version, key] for key in trails.of(visits, last)]

        tries = Counter((answer.visit, answer.step, answer.author) for answer in answers)
        stayed = {self._now[version, self._keys[step]] for (_visit, step, _author), n in tries.items() if n > 1}
        if before and last is None:
            stayed.add(trail[-1])
        self.entered.update(set(trail))
        self.taken.update({*pairwise(trail), *((key, key) for key in stayed)})
        if status != Run.Status.COMPLETED:
            (self.open if status == Run.Status.PLAYING else self.cancelled)[trail[-1] if trail else None] += 1

    def _mark(self, version: int, answers: list[Graded]) -> None:
        for answer in answers:
            self.provisional += answer.provisional
            key = self._now[version, self._keys[answer.step]]
            if key is None or answer.score is None or (answer.author, key) in self._marked:
                continue
            self._marked.add((answer.author, key))
            if not answer.provisional:
                self.marks[key].students += 1
                if answer.score < PASSING_SCORE:
                    self.marks[key].wrong[answer.bucket] += 1
