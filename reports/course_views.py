"""The report's page for courses."""

from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from people.access import SignedIn, staff_only
from reports import charts, filters
from reports.courses import CourseRow, page_of, progress_of
from rooms.courses.access import offerings_taught_by

ROWS_A_PAGE = 50


@staff_only
def course_report(request: SignedIn) -> HttpResponse:
    selection, errors = filters.selected(request)
    context = filters.choices(selection, request)
    number = request.GET.get("page", "")
    page, rows = (Paginator([], ROWS_A_PAGE).page(1), []) if errors else page_of(selection, ROWS_A_PAGE, number)
    shown = list(zip(page, progress_of(list(page), {row.learner_id for row in page}), strict=True))
    groups = []
    for course, lines in groupby(shown, lambda line: line[0].offering.course):
        all_rows = [row for row in rows if row.offering.course_id == course.pk]
        summary = _summary(all_rows, context["group_by"])
        groups.append({"course": course, "anchor": f"course-{course.slug}", "lines": list(lines), **summary})
    context |= {
        "errors": errors,
        "groups": groups,
        "page": page,
        "taught": set(offerings_taught_by(request.user).values_list("pk", flat=True)),
        "time_zone": timezone.get_current_timezone_name(),
    }
    return render(request, "reports/courses.html", context)


def _summary(rows: list[CourseRow], by: str) -> dict[str, Any]:
    """Of all a course's rows, whichever are on this page. Several classes are compared without being asked."""
    marks = [
        charts.Mark(
            row.status, row.overdue, charts.group_of(by or charts.BY_CLASS, row.offering.school_class.name, row.details)
        )
        for row in rows
    ]
    bars = charts.bars_by_group(marks)
    return {
        "bar": charts.Bar(marks),
        "bars": bars if by or len(bars) > 1 else [],
        "timeline": charts.timeline(row.completed for row in rows if row.completed),
    }
