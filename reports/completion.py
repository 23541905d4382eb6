"""The completion report's rows: one for each learner and activity. The page and every export use these."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, QuerySet

from activities.models import Activity
from mastery.scoring import run_score
from reports import records
from reports.records import Graded, StoredRun
from rooms.models import Assignment, Run

STATUSES = COMPLETED, IN_PROGRESS, CANCELLED, NOT_STARTED = "completed", "in progress", "cancelled", "not started"
STATUS_OF_RUN: dict[str, str] = {
    Run.Status.COMPLETED: COMPLETED,
    Run.Status.PLAYING: IN_PROGRESS,
    Run.Status.CANCELLED: CANCELLED,
}


class Result(NamedTuple):
    """One learner's part in one run."""

    status: str = NOT_STARTED
    started: datetime | None = None
    finished: datetime | None = None
    questions: int = 0
    attempts: int = 0
    score: float | None = None
    succeeded: bool = False
    shared: bool = False


@dataclass(slots=True)
class Row:
    activity: Activity
    learner_id: int
    learner: str
    result: Result  # of the run that counts
    runs: int
    counted: int | None  # which run that is, from 1
    best_score: float | None

    @property
    def percent(self) -> float | None:
        return percent(self.result.score)

    @property
    def best_percent(self) -> float | None:
        return percent(self.best_score)

    @property
    def note(self) -> str:
        if self.result.status == NOT_STARTED:
            return "Joined a shared room but never answered" if self.result.shared else "Joined but never answered"
        if self.result.shared:
            return "Shared room: only their own answers count" if self.result.attempts else "Shared room: none graded"
        return ""


def percent(score: float | None) -> float | None:
    return None if score is None else round(score * 100, 1)


def activities_in(assignments: QuerySet[Assignment]) -> list[Activity]:
    """The activities that these assignments open, in the report's order."""
    activities = Activity.objects.filter(pk__in=assignments.values("activity")).only("title", "slug")
    return sorted(activities, key=lambda activity: (activity.title.casefold(), activity.pk))


def count_learners(assignments: QuerySet[Assignment]) -> dict[int, int]:
    """How many rows each activity has, by its id."""
    return dict(assignments.values_list("activity").annotate(Count("rooms__memberships__user", distinct=True)))


def all_rows(assignments: QuerySet[Assignment]) -> Iterator[Row]:
    """Every row, with no more than one activity's in memory."""
    for activity in activities_in(assignments):
        yield from rows_for(assignments, [activity])[activity.pk]


def rows_for(assignments: QuerySet[Assignment], activities: Collection[Activity]) -> dict[int, list[Row]]:
    """Each activity's rows in order of name, by its id. The number of queries is fixed."""
    links = {
        pk: (activity, mode == Assignment.Mode.TOGETHER)
        for pk, activity, mode in assignments.filter(activity__in=activities).values_list("pk", "activity", "mode")
    }
    members = records.members(links)
    names = records.names(links)
    runs = records.runs_by_room(links)
    answers = records.answers_by_run(links, activities)

    results: dict[tuple[int, int], list[Result]] = defaultdict(list)
    for room, link, learner, joined in members:
        activity_id, shared = links[link]
        parts = [part for run in runs[room] if (part := _part(run, answers.get(run.pk, {}), learner, joined, shared))]
        results[activity_id, learner] += parts or [Result(shared=shared)]

    by_id = {activity.pk: activity for activity in activities}
    rows: dict[int, list[Row]] = {pk: [] for pk in by_id}
    for (activity_id, learner), parts in results.items():
        rows[activity_id].append(_row(by_id[activity_id], learner, names[learner], parts))
    for group in rows.values():
        group.sort(key=lambda row: (row.learner.casefold(), row.learner_id))
    return rows


def _part(run: StoredRun, answers: dict[int, Graded], learner: int, joined: datetime, shared: bool) -> Result | None:
    """A member takes part in a run by answering in it, or by being there when it ends with no answer from anyone."""
    if learner not in answers and (answers or run.ended is None or (shared and run.ended < joined)):
        return None
    graded = answers.get(learner, [])
    started = max(run.started, joined) if shared else run.started
    # Being slower than the rest of a shared room is not the same as being wrong.
    score = run_score(run.scored_steps, graded) if graded or not shared else None
    questions, attempts = len(dict(graded)), len(graded)
    return Result(STATUS_OF_RUN[run.status], started, run.ended, questions, attempts, score, run.succeeded, shared)


def _row(activity: Activity, learner: int, name: str, parts: list[Result]) -> Row:
    """The first completed run counts, since a later one is played knowing the answers; failing that, the latest."""
    if len(parts) == 1 and parts[0].status == COMPLETED:  # by far the commonest case
        return Row(activity, learner, name, parts[0], 1, 1, parts[0].score)
    played = sorted([part for part in parts if part.started], key=lambda part: part.started or 0)
    if not played:
        return Row(activity, learner, name, parts[0], runs=0, counted=None, best_score=None)
    completed = [part for part in played if part.status == COMPLETED]
    result = completed[0] if completed else played[-1]
    best = max([part.score for part in completed if part.score is not None], default=None)
    return Row(activity, learner, name, result, len(played), played.index(result) + 1, best)
