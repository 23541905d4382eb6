"""One row for each student and assignment: the records, put to the rule."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import timezone

from mastery.scoring import run_score
from people.models import User
from rooms.models import Allowance, Assignment, Membership, Run
from rooms.results import rule
from rooms.results.ordering import naturally
from rooms.results.records import Directory, Records, StoredRun, Students, class_sizes
from rooms.results.rule import Result, Standing, Terms

ANSWERED, PRESENT, ABSENT = "answered", "present", "absent"
STATUS_OF_RUN: dict[str, str] = {
    Run.Status.COMPLETED: rule.COMPLETED,
    Run.Status.PLAYING: rule.IN_PROGRESS,
    Run.Status.CANCELLED: rule.CANCELLED,
}


@dataclass(slots=True)
class Row:
    assignment: Assignment
    learner_id: int
    room: str | None = None
    latest: StoredRun | None = None  # their room's last run, unless a reset has set it aside
    begun: int = 0
    played: list[Result] = field(default_factory=list)
    attendance: str = ""  # in a shared room, once there has been one
    learner: str = ""
    number: str = ""
    details: dict[str, str] | None = None
    allowance: Allowance | None = None
    terms: Terms = field(init=False)
    standing: Standing = field(init=False)

    @property
    def room_id(self) -> UUID | None:
        return UUID(self.room) if self.room else None

    @property
    def result(self) -> Result:
        return self.standing.result

    @property
    def percent(self) -> float | None:
        return rule.percent(self.standing.result.score)

    @property
    def best_percent(self) -> float | None:
        return rule.percent(self.standing.best_score)

    @property
    def playing(self) -> bool:
        return self.latest is not None and self.latest.ended is None

    @property
    def sat_through(self) -> bool:
        """They were in a shared room when it reached the end, so they owe nothing, though they gave no answer."""
        return self.attendance == PRESENT and self.latest is not None and self.latest.status == Run.Status.COMPLETED

    @property
    def overdue(self) -> bool:
        return self.standing.overdue and not self.sat_through

    @property
    def surely_passed(self) -> bool:
        return self.meets(self.terms.pass_mark)

    def meets(self, pass_mark: int | None) -> bool:
        result = self.standing.result
        if result.status != rule.COMPLETED:
            return False
        if pass_mark is None or not result.visited:
            return True
        # The mark must hold whatever a teacher makes of the grades that are still provisional.
        certain = max(0, (result.score or 0) - result.provisional / len(result.visited))
        return (rule.percent(certain) or 0) >= pass_mark


def rows_of(
    assignments: Iterable[Assignment],
    student: User | None = None,
    pooled: bool = True,
    among: Students = None,
    directory: Directory | None = None,
) -> list[Row]:
    """In order of name, in a fixed number of queries. If `pooled`, one activity's plain links share a row."""
    rows, directory = unnamed_rows(assignments, student, pooled, among), directory or Directory()
    directory.learn({row.learner_id for row in rows})
    for row in rows:
        row.learner, row.number = directory.people.get(row.learner_id, ("", ""))
        row.details = directory.details.get((row.assignment.school_class_id, row.learner_id))
    return sorted(rows, key=lambda row: (naturally(row.learner), row.learner_id, row.assignment.id))


def unnamed_rows(
    assignments: Iterable[Assignment], student: User | None = None, pooled: bool = True, among: Students = None
) -> list[Row]:
    """In no order, for those who only count them."""
    links = {each.pk: each for each in assignments}
    among = [student.pk] if student else among
    records = Records(links.values(), among)
    allowed = Allowance.objects.filter(assignment__in=links)
    allowed = allowed if among is None else allowed.filter(student__in=among)
    allowances = {(each.assignment_id, each.student_id): each for each in allowed}
    keys = {pk: ("activity", each.activity_id) if pooled and each.plain else ("own", pk) for pk, each in links.items()}
    shared = {pk for pk, each in links.items() if each.shared}

    rows: dict[tuple[object, int], Row] = {}
    held: set[int] = set()
    for room, link, learner, joined, run in records.parts():
        if not (row := rows.get(key := (keys[link], learner))):
            row = rows[key] = Row(links[link], learner, room)
        if allowance := allowances.get((link, learner)):
            row.allowance = allowance
        if link in shared:
            held.add(link)
        if run and not (allowance and allowance.reset and run.started < allowance.reset):
            _add_run(row, run, joined if link in shared else None)
    for link, learner in records.expected():
        if (keys[link], learner) not in rows:
            rows[keys[link], learner] = Row(links[link], learner, allowance=allowances.get((link, learner)))

    if shared and among is not None and not student:  # The others may have met without these.
        held = set(Membership.objects.filter(room__assignment__in=shared).values_list("room__assignment", flat=True))
    terms, now = {pk: _terms(each, None) for pk, each in links.items()}, timezone.now()
    for row in rows.values():
        link = row.assignment.id
        row.terms = _terms(row.assignment, row.allowance) if row.allowance else terms[link]
        if len(row.played) > 1:
            row.played.sort(key=lambda part: part.started or now)
        row.standing = rule.judge(row.played, row.begun, row.terms, now)
        if link in held:
            row.attendance = row.attendance or ABSENT
    return list(rows.values())


def count_rows(assignments: Collection[Assignment], among: Students = None) -> Counter[int]:
    """How many rows each activity has, by its id, without working them out."""
    plain = Records([each for each in assignments if each.plain], among).memberships
    counts = Counter(dict(plain.values_list("room__assignment__activity").annotate(Count("user", distinct=True))))
    others = {each.pk: each for each in assignments if not each.plain}
    for link, size in Records([each for each in others.values() if each.whole_class], among).sizes().items():
        counts[others[link].activity_id] += size
    records = Records([each for each in others.values() if not each.whole_class], among)
    pairs = {*records.memberships.values_list("room__assignment", "user"), *records.expected()}
    counts.update(others[link].activity_id for link, _learner in pairs)
    return counts


def fewest_rows(assignments: QuerySet[Assignment], among: Students = None) -> Counter[int]:
    """Each activity has at least one for everyone in each class that it is set for."""
    enrolled, counts = class_sizes(assignments.values("school_class"), among), Counter[int]()
    for activity, school_class in assignments.filter(whole_class=True).values_list("activity", "school_class"):
        counts[activity] += enrolled.get(school_class, 0)
    return counts


def _terms(assignment: Assignment, allowance: Allowance | None) -> Terms:
    due = (allowance and allowance.due) or assignment.due
    runs_allowed = None if assignment.shared else assignment.runs_allowed  # Only a teacher restarts a shared room.
    return Terms(assignment.counting, assignment.pass_mark, runs_allowed, due, bool(allowance and allowance.excused))


def _add_run(row: Row, run: StoredRun, joined: datetime | None) -> None:
    """A member takes part by answering, or by being there when a run ends with no answer from anyone.

    `joined` is given for a shared room alone.
    """
    row.latest = run
    answered = run.graded is not None
    if joined:
        if run.ended and run.ended < joined and not answered:
            return
        row.attendance = ANSWERED if answered else row.attendance or PRESENT
    row.begun += 1
    if not answered and (run.answered_by_any or run.ended is None):
        return
    graded = run.graded or []
    started = max(run.started, joined) if joined else run.started
    # Being slower than the rest of a shared room is not the same as being wrong.
    score = run_score(run.scored_steps, graded) if graded or not joined else None
    status, shared = STATUS_OF_RUN[run.status], bool(joined)
    row.played.append(
        Result(status, started, run.ended, score, run.succeeded, shared, run.scored_steps, graded, run.provisional)
    )
