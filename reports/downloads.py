"""Any sheet, as a file for the browser."""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from people.access import SignedIn, staff_only
from reports.filters import selected
from reports.sheets import answers
from reports.sheets.catalogue import SHEETS, log_export
from reports.tables import csv_chunks
from reports.workbooks import xlsx_bytes

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ANSWERS_IN_A_WORKBOOK = 50_000  # It cannot be streamed, so the browser would wait with nothing to show.


@staff_only
def download(request: SignedIn, sheet: str, kind: str) -> HttpResponseBase:
    selection, errors = selected(request)
    if (sheet, kind) == ("answers", "xlsx") and answers.count(selection) > MOST_ANSWERS_IN_A_WORKBOOK:
        too_many = _("An Excel file takes up to %d answers. Choose a class or some dates, or download the CSV.")
        errors.append(too_many % MOST_ANSWERS_IN_A_WORKBOOK)
    if errors:
        return render(request, "reports/refused.html", {"errors": errors}, status=400)
    log_export(selection, sheet, kind)
    table = SHEETS[sheet](selection)
    name = slugify(f"{sheet} {(selection.activity or selection.course)[:100]} {timezone.localdate()}")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{kind}")}
    if kind == "xlsx":
        return HttpResponse(xlsx_bytes(table), content_type=XLSX, headers=headers)
    return StreamingHttpResponse(
        _in_a_thread(csv_chunks(table)), content_type="text/csv; charset=utf-8", headers=headers
    )


async def _in_a_thread(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Given an ordinary iterator, Django's ASGI handler would gather the whole file before sending any."""
    while chunk := await sync_to_async(lambda: next(chunks, b""))():
        yield chunk
