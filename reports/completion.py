"""The completion report's rows: one for each learner and activity. The page and every export use these."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import CharField, Count, QuerySet
from django.db.models.functions import Cast

from activities.models import Activity, Step
from mastery.scoring import run_score
from people.models import User
from rooms.models import Answer, Assignment, Membership, Run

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
    def note(self) -> str:
        if self.result.status == NOT_STARTED:
            return "Joined a shared room but never answered" if self.result.shared else "Joined but never answered"
        if self.result.shared:
            return "Shared room: only their own answers count" if self.result.attempts else "Shared room: none graded"
        return ""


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
    # A room's id only matches members to runs here, and text is far cheaper to load than a UUID.
    room_key = Cast("room", CharField())
    memberships = Membership.objects.filter(room__assignment__in=links)
    members = list(memberships.values_list(room_key, "room__assignment", "user", "joined"))
    users = User.objects.filter(pk__in=memberships.values("user")).values_list("pk", "name", "username")
    names = {pk: " ".join(name.split()) or username for pk, name, username in users}
    runs = defaultdict(list)
    fields = "pk", "status", "succeeded", "scored_steps", "started", "ended"
    for run in Run.objects.filter(room__assignment__in=links).values_list(room_key, *fields):
        runs[run[0]].append(run[1:])
    answers = _answers(links, activities)

    results: dict[tuple[int, int], list[Result]] = defaultdict(list)
    for room, link, learner, joined in members:
        activity_id, shared = links[link]
        parts = [part for run in runs[room] if (part := _part(run, answers.get(run[0], {}), learner, joined, shared))]
        results[activity_id, learner] += parts or [Result(shared=shared)]

    by_id = {activity.pk: activity for activity in activities}
    rows: dict[int, list[Row]] = {pk: [] for pk in by_id}
    for (activity_id, learner), parts in results.items():
        rows[activity_id].append(_row(by_id[activity_id], learner, names[learner], parts))
    for group in rows.values():
        group.sort(key=lambda row: (row.learner.casefold(), row.learner_id))
    return rows


Graded = list[tuple[str, float | None]]  # the step and score of each graded answer, oldest first


def _answers(links: Collection[int], activities: Collection[Activity]) -> dict[int, dict[int, Graded]]:
    """By run, then author. Someone whose answers were all late, or still wait, has an empty list."""
    answers = Answer.objects.filter(run__room__assignment__in=links)
    found = list(answers.values_list("pk", "run", "author", "status", "step", "score"))
    found.sort()
    keys = dict(Step.objects.filter(section__version__activity__in=activities).order_by().values_list("pk", "key"))
    by_run: dict[int, dict[int, Graded]] = defaultdict(lambda: defaultdict(list))
    done = Answer.Status.DONE.value
    for _, run, author, status, step, score in found:
        graded = by_run[run][author]
        if status == done:
            graded.append((keys[step], score))
    return by_run


def _part(
    run: tuple[Any, ...], answers: dict[int, Graded], learner: int, joined: datetime, shared: bool
) -> Result | None:
    """A member takes part in a run by answering in it, or by being there when it ends with no answer from anyone."""
    _, status, succeeded, scored_steps, started, ended = run
    if learner not in answers and (answers or ended is None or (shared and ended < joined)):
        return None
    graded = answers.get(learner, [])
    return Result(
        status=STATUS_OF_RUN[status],
        started=max(started, joined) if shared else started,
        finished=ended,
        questions=len(dict(graded)),
        attempts=len(graded),
        # Being slower than the rest of a shared room is not the same as being wrong.
        score=run_score(scored_steps, graded) if graded or not shared else None,
        succeeded=succeeded,
        shared=shared,
    )


def _row(activity: Activity, learner: int, name: str, parts: list[Result]) -> Row:
    """The first completed run counts, since a later one is played knowing the answers; failing that, the latest."""
    played = sorted([part for part in parts if part.started], key=lambda part: part.started or 0)
    if not played:
        return Row(activity, learner, name, parts[0], runs=0, counted=None, best_score=None)
    completed = [part for part in played if part.status == COMPLETED]
    result = completed[0] if completed else played[-1]
    best = max([part.score for part in completed if part.score is not None], default=None)
    return Row(activity, learner, name, result, len(played), played.index(result) + 1, best)
