"""The completion report's rows, by activity. The page and every export use these."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from activities.models import Activity
from mastery.models import Course
from reports.attainment import Attainment, Certificate, Tally, certificates
from reports.selection import OVERDUE, Selection
from reports.tables import in_batches
from rooms.courses.completing import passed
from rooms.models import Allowance, Assignment, Run
from rooms.results.ordering import naturally
from rooms.results.records import Directory, Students
from rooms.results.rows import ABSENT, PRESENT, Row, rows_of
from rooms.results.rule import NOT_STARTED

ACTIVITIES_AT_ONCE = 5


def activities_in(assignments: QuerySet[Assignment]) -> list[Activity]:
    """The activities that these assignments open, in the report's order."""
    activities = Activity.objects.filter(pk__in=assignments.values("activity")).only("title", "slug")
    return sorted(activities, key=lambda activity: (naturally(activity.title), activity.pk))


def selected_rows(selection: Selection) -> Iterator[Row]:
    """Every row, with only a few activities' in memory."""
    directory = Directory()
    for activities in in_batches(activities_to_search(selection), ACTIVITIES_AT_ONCE):
        for rows in rows_for(selection, activities, directory).values():
            yield from rows


def activities_to_search(selection: Selection) -> list[Activity]:
    """Those that could have a row, so that a narrow filter does not work out every result."""
    assignments = selection.assignments
    if selection.status == OVERDUE:
        own_date = Allowance.objects.filter(assignment=OuterRef("pk"), due__lt=timezone.now())
        assignments = assignments.filter(Q(due__lt=timezone.now()) | Exists(own_date))
    if selection.period:
        ended = Run.objects.filter(ended__range=selection.period)
        assignments = assignments.filter(pk__in=ended.values("room__assignment"))
    return activities_in(assignments)


def rows_for(
    selection: Selection, activities: Collection[Activity], directory: Directory | None = None
) -> dict[int, list[Row]]:
    """Each activity's rows in order of name, by its id. The number of queries is fixed."""
    rows: dict[int, list[Row]] = {activity.pk: [] for activity in activities}
    assignments = selection.assignments.filter(activity__in=activities).select_related("activity", "school_class")
    found = rows_of(assignments, among=selection.students, directory=directory)
    if selection.status or selection.period:
        found = [row for row in found if selection.keeps(row.result.status, row.overdue, row.result.finished)]
    for row in found:
        rows[row.assignment.activity_id].append(row)
    return rows


class CourseNote(NamedTuple):
    passed: bool | None
    title: str = ""
    skills: Tally | None = None  # those that the activity asks about
    certificate: Certificate | None = None


class CourseNotes:
    """What courses add to the rows of their activities."""

    def __init__(self, selection: Selection, shown: Collection[Row] | None = None) -> None:
        """For the rows that are `shown`, or else for all."""
        learners: Students = selection.students
        offered, assignments = selection.offerings, selection.assignments
        if shown is not None:
            learners = {row.learner_id for row in shown}
            assignments = assignments.filter(pk__in={row.assignment.pk for row in shown})
            offered = offered.filter(pk__in=assignments.values("offerings"))
        offerings = {each.pk: each for each in offered.select_related("course")}
        self.attainment = Attainment(offerings.values(), learners)
        self.certificates = certificates(self.attainment.courses, learners)
        taught = self.attainment.skills_by_activity()
        links = assignments.filter(
            offerings__in=offerings, offerings__course__parts__activity=F("activity")
        ).values_list("offerings", "pk", "activity")
        # Where two of a class's courses share an assignment, the one that was set first speaks for it.
        self.places: dict[int, tuple[Course, set[int]]] = {}
        for offering, assignment, activity in sorted(links):
            course = offerings[offering].course
            self.places.setdefault(assignment, (course, taught[course.pk, activity]))

    def on(self, row: Row) -> CourseNote:
        if not (place := self.places.get(row.assignment.id)):
            return CourseNote(row.standing.passed)
        course, skills = place
        # A pass that rests on a provisional grade is neither yes nor no until a teacher has looked.
        verdict = True if passed(row) else False if row.standing.passed is False else None
        tally = self.attainment.tally(row.learner_id, skills) if skills else None
        return CourseNote(verdict, course.title, tally, self.certificates.get((course.id, row.learner_id)))


def note(row: Row) -> str:
    result = row.result
    if result.status != NOT_STARTED:
        if not result.shared:
            return ""
        if result.graded:
            return gettext_noop("Shared room: only their own answers count")
        return gettext_noop("Shared room: none graded")
    if row.allowance and row.allowance.reset:
        return gettext_noop("Reset by a teacher")
    if row.attendance == PRESENT:
        return gettext_noop("Joined a shared room but never answered")
    if row.room is None:
        return gettext_noop("Never began")
    if row.attendance == ABSENT:
        return gettext_noop("Joined after the room had finished")
    return gettext_noop("Joined but never answered")
