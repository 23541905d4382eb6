from collections import Counter
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from statistics import fmean

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from activities.models import Activity
from reports.completion import COMPLETED, STATUSES, Row, activities_in, all_rows, count_learners, percent, rows_for
from reports.exports import csv_chunks, xlsx_bytes
from rooms.access import assignments_taught_by
from rooms.models import Assignment

ROWS_A_PAGE = 100
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass
class Group:
    """An activity on the page. Its summary covers all its rows, whichever are shown."""

    activity: Activity
    rows: list[Row]
    shown: list[Row]

    def shares(self) -> Iterator[tuple[str, int, int]]:
        """Each status, with how many learners have it and how many come before them in the bar."""
        counts = Counter(row.result.status for row in self.rows)
        before = 0
        for status in STATUSES:
            yield status, counts[status], before
            before += counts[status]

    def mean_percent(self) -> float | None:
        results = (row.result for row in self.rows)
        scores = [result.score for result in results if result.status == COMPLETED and result.score is not None]
        return percent(fmean(scores)) if scores else None

    def repeated_names(self) -> set[str]:
        return {name for name, count in Counter(row.learner for row in self.rows).items() if count > 1}


def chosen_assignments(request: HttpRequest) -> QuerySet[Assignment]:
    assignments = assignments_taught_by(request.user)
    # No slug holds a NUL, and PostgreSQL refuses even to look for one.
    slug = request.GET.get("activity", "").replace("\0", " ")
    return assignments.filter(activity__slug=slug) if slug else assignments


def report(request: HttpRequest) -> HttpResponse:
    assignments = chosen_assignments(request)
    activities = activities_in(assignments_taught_by(request.user))
    counts = count_learners(assignments)
    page = Paginator(range(sum(counts.values())), ROWS_A_PAGE).get_page(request.GET.get("page"))
    # Only the activities that reach this page are worked out.
    start, stop = page.start_index() - 1, page.end_index()
    slices = {}
    for activity in activities:
        count = counts.get(activity.pk, 0)
        if count and start < count and stop > 0:
            slices[activity] = slice(max(start, 0), stop)
        start, stop = start - count, stop - count
    rows = rows_for(assignments, slices)
    context = {
        "activities": activities,
        "slug": request.GET.get("activity", ""),
        "groups": [Group(activity, rows[activity.pk], rows[activity.pk][part]) for activity, part in slices.items()],
        "page": page,
        "time_zone": settings.TIME_ZONE,
    }
    return render(request, "reports/completion.html", context)


def download_csv(request: HttpRequest) -> StreamingHttpResponse:
    chunks = in_a_thread(csv_chunks(all_rows(chosen_assignments(request))))
    return StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8", headers=attachment(request, "csv"))


def download_xlsx(request: HttpRequest) -> HttpResponse:
    workbook = xlsx_bytes(all_rows(chosen_assignments(request)))
    return HttpResponse(workbook, content_type=XLSX, headers=attachment(request, "xlsx"))


def attachment(request: HttpRequest, extension: str) -> dict[str, str | None]:
    name = slugify(f"completion {request.GET.get('activity', '')[:100]} {timezone.localdate()}")
    return {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}


async def in_a_thread(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Given an ordinary iterator, Django's ASGI handler would gather the whole file before sending any."""
    while chunk := await sync_to_async(lambda: next(chunks, b""))():
        yield chunk
