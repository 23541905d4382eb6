"""The completion report's rows, by activity. The page and every export use these."""

from collections.abc import Collection, Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from activities.models import Activity
from people.models import Enrolment
from rooms.models import Assignment
from rooms.results.rows import ABSENT, PRESENT, Row, rows_of
from rooms.results.rule import NOT_STARTED


def activities_in(assignments: QuerySet[Assignment]) -> list[Activity]:
    """The activities that these assignments open, in the report's order."""
    activities = Activity.objects.filter(pk__in=assignments.values("activity")).only("title", "slug")
    return sorted(activities, key=lambda activity: (activity.title.casefold(), activity.pk))


def all_rows(assignments: QuerySet[Assignment]) -> Iterator[Row]:
    """Every row, with no more than one activity's in memory."""
    for activity in activities_in(assignments):
        yield from rows_for(assignments, [activity])[activity.pk]


def rows_for(assignments: QuerySet[Assignment], activities: Collection[Activity]) -> dict[int, list[Row]]:
    """Each activity's rows in order of name, by its id. The number of queries is fixed."""
    rows: dict[int, list[Row]] = {activity.pk: [] for activity in activities}
    for row in rows_of(assignments.filter(activity__in=activities).select_related("activity", "school_class")):
        rows[row.assignment.activity_id].append(row)
    return rows


def roster_columns(assignments: QuerySet[Assignment]) -> list[str]:
    """The headings of the extra columns that these classes' rosters kept."""
    enrolments = Enrolment.objects.filter(school_class__in=assignments.values("school_class")).exclude(details={})
    return sorted({heading for details in enrolments.values_list("details", flat=True) for heading in details})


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
