"""The report's page for activities."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from statistics import fmean

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from activities.models import Activity
from people.access import SignedIn, staff_only
from reports import charts, filters
from reports.completion import CourseNote, CourseNotes, activities_in, activities_to_search, note, rows_for
from reports.selection import Selection
from rooms.access import assignments_reported_to
from rooms.results.rows import Row, count_rows, fewest_rows
from rooms.results.rule import COMPLETED, percent

ROWS_A_PAGE = 100
PAGES_AHEAD = 50  # With more than these to come, the last page's number is not given.


@dataclass
class Group:
    """An activity on the page. Its summary covers all its rows, whichever are shown."""

    activity: Activity
    rows: list[Row]
    shown: list[Row]
    by: str
    noted: list[tuple[Row, str, CourseNote]] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return f"activity-{self.activity.slug}"

    @cached_property
    def marks(self) -> list[charts.Mark]:
        return [
            charts.Mark(row.result.status, row.overdue, self._group_of(row) if self.by else "") for row in self.rows
        ]

    def _group_of(self, row: Row) -> str:
        return charts.group_of(self.by, str(row.assignment.school_class or ""), row.details)

    @cached_property
    def bar(self) -> charts.Bar:
        return charts.Bar(self.marks)

    def bars(self) -> list[charts.Bar]:
        return charts.bars_by_group(self.marks) if self.by else []

    @cached_property
    def mean_percent(self) -> float | None:
        results = (row.result for row in self.rows)
        scores = [result.score for result in results if result.status == COMPLETED and result.score is not None]
        return percent(fmean(scores)) if scores else None

    @cached_property
    def has_skills(self) -> bool:
        return any(course.skills for _row, _note, course in self.noted)

    @cached_property
    def repeated_names(self) -> set[str]:
        names = {row.learner_id: row.learner for row in self.rows}
        return {name for name, count in Counter(names.values()).items() if count > 1}


@staff_only
def report(request: SignedIn) -> HttpResponse:
    selection, errors = filters.selected(request)
    context = filters.choices(selection, request)
    activities = activities_in(assignments_reported_to(request.user))
    number, rows = request.GET.get("page", ""), {}
    searched = bool(selection.status or selection.period)
    asked, uncounted = int(number) if number.isdecimal() and len(number) < 9 else 1, searched
    if errors:
        counts = {}
    elif searched:
        rows = _search(selection, asked)
        counts = {activity: len(found) for activity, found in rows.items()}
    else:
        near = _near(selection, activities, asked)
        uncounted = len(near) < len(activities)
        counts = count_rows(list(selection.assignments.filter(activity__in=near)), selection.students)
    page = Paginator(range(sum(counts.values())), ROWS_A_PAGE).get_page(number)
    slices = _slices(page, activities, counts)
    # Only the activities that reach this page are worked out.
    rows = rows if searched else rows_for(selection, slices)
    groups = [Group(each, rows[each.pk], rows[each.pk][part], context["group_by"]) for each, part in slices.items()]
    courses = CourseNotes(selection, [row for group in groups for row in group.shown])
    for group in groups:
        group.noted = [(row, note(row), courses.on(row)) for row in group.shown]
    context |= {
        "errors": errors,
        "activities": activities,
        "groups": groups,
        "page": page,
        "searched": searched,
        "uncounted": uncounted,
        "time_zone": timezone.get_current_timezone_name(),
    }
    return render(request, "reports/completion.html", context)


def _search(selection: Selection, page: int) -> dict[int, list[Row]]:
    """Rows that are chosen by their result cannot be counted beforehand, so this stops just past the page."""
    rows: dict[int, list[Row]] = {}
    left, at_once = activities_to_search(selection), 1
    while left and sum(map(len, rows.values())) <= max(page, 1) * ROWS_A_PAGE:
        rows |= rows_for(selection, left[:at_once])
        left, at_once = left[at_once:], min(2 * at_once, 16)
    return rows


def _near(selection: Selection, activities: list[Activity], page: int) -> list[Activity]:
    """The first activities, enough to fill this page and many after it. A whole school's rows are slow to count."""
    fewest, wanted = fewest_rows(selection.assignments, selection.students), (page + PAGES_AHEAD) * ROWS_A_PAGE
    before = accumulate((fewest[activity.pk] for activity in activities), initial=0)
    return [activity for activity, rows in zip(activities, before, strict=False) if rows <= wanted]


def _slices(page: Page, activities: list[Activity], counts: dict[int, int]) -> dict[Activity, slice]:
    start, stop = page.start_index() - 1, page.end_index()
    slices = {}
    for activity in activities:
        count = counts.get(activity.pk, 0)
        if count and start < count and stop > 0:
            slices[activity] = slice(max(start, 0), stop)
        start, stop = start - count, stop - count
    return slices
