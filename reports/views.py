from collections import Counter
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from statistics import fmean

from asgiref.sync import sync_to_async
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from activities.models import Activity
from people.access import SignedIn, classes_reported_to, staff_only
from people.audit import record
from reports.completion import activities_in, all_rows, note, roster_columns, rows_for
from reports.exports import csv_chunks, xlsx_bytes
from rooms.access import assignments_reported_to
from rooms.models import Assignment
from rooms.results.rows import Row, count_rows
from rooms.results.rule import CANCELLED, COMPLETED, IN_PROGRESS, NOT_STARTED, percent

ROWS_A_PAGE = 100
STATUS_LABELS = {
    COMPLETED: _("completed"),
    IN_PROGRESS: _("in progress"),
    CANCELLED: _("cancelled"),
    NOT_STARTED: _("not started"),
}
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass
class Group:
    """An activity on the page. Its summary covers all its rows, whichever are shown."""

    activity: Activity
    rows: list[Row]
    shown: list[Row]

    def shares(self) -> Iterator[tuple[str, int, int, str]]:
        """Each status, how many learners have it, how many come before them in the bar, and its label."""
        counts = Counter(row.result.status for row in self.rows)
        before = 0
        for status, label in STATUS_LABELS.items():
            yield status, counts[status], before, str(label)
            before += counts[status]

    def mean_percent(self) -> float | None:
        results = (row.result for row in self.rows)
        scores = [result.score for result in results if result.status == COMPLETED and result.score is not None]
        return percent(fmean(scores)) if scores else None

    def noted(self) -> list[tuple[Row, str]]:
        return [(row, note(row)) for row in self.shown]

    def has_classes(self) -> bool:
        return any(row.assignment.school_class_id for row in self.shown)

    def repeated_names(self) -> set[str]:
        names = {row.learner_id: row.learner for row in self.rows}
        return {name for name, count in Counter(names.values()).items() if count > 1}


def chosen_class(request: SignedIn) -> int | None:
    """0, which no class has, for one that is not theirs to read."""
    asked = request.GET.get("class", "")
    if not asked:
        return None
    return next((pk for pk in classes_reported_to(request.user).values_list("pk", flat=True) if str(pk) == asked), 0)


def chosen_assignments(request: SignedIn) -> QuerySet[Assignment]:
    assignments = assignments_reported_to(request.user)
    if (class_id := chosen_class(request)) is not None:
        assignments = assignments.filter(school_class=class_id)
    # No slug holds a NUL, and PostgreSQL refuses even to look for one.
    slug = request.GET.get("activity", "").replace("\0", " ")
    return assignments.filter(activity__slug=slug) if slug else assignments


@staff_only
def report(request: SignedIn) -> HttpResponse:
    assignments = chosen_assignments(request)
    activities = activities_in(assignments_reported_to(request.user))
    counts = count_rows(list(assignments))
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
        "classes": classes_reported_to(request.user).order_by("archived", "name"),
        "class_id": chosen_class(request),
        "time_zone": timezone.get_current_timezone_name(),
    }
    return render(request, "reports/completion.html", context)


def audited_export(request: SignedIn, kind: str) -> tuple[Iterator[Row], list[str]]:
    assignments = chosen_assignments(request)
    activity = assignments.values_list("activity__slug", flat=True).first() if request.GET.get("activity") else None
    detail = f"{kind} {activity or ''}".strip()
    record(request.user, gettext_noop("Exported results"), class_id=chosen_class(request) or None, detail=detail)
    return all_rows(assignments), roster_columns(assignments)


@staff_only
def download_csv(request: SignedIn) -> StreamingHttpResponse:
    chunks = in_a_thread(csv_chunks(*audited_export(request, "csv")))
    return StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8", headers=attachment(request, "csv"))


@staff_only
def download_xlsx(request: SignedIn) -> HttpResponse:
    workbook = xlsx_bytes(*audited_export(request, "xlsx"))
    return HttpResponse(workbook, content_type=XLSX, headers=attachment(request, "xlsx"))


def attachment(request: SignedIn, extension: str) -> dict[str, str | None]:
    name = slugify(f"completion {request.GET.get('activity', '')[:100]} {timezone.localdate()}")
    return {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}


async def in_a_thread(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Given an ordinary iterator, Django's ASGI handler would gather the whole file before sending any."""
    while chunk := await sync_to_async(lambda: next(chunks, b""))():
        yield chunk
