"""The completion report as a file."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice

from django.conf import settings
from django.utils import timezone
from xlsxwriter import Workbook

from reports.completion import COMPLETED, Row

ROWS_A_CHUNK = 1000
ROWS_A_SHEET = 1_048_575  # Excel's limit, less the headings.
Cell = str | float | datetime | None


def columns() -> dict[str, int]:
    """Each heading, with its width in a workbook."""
    return {
        "Learner": 24,
        "Learner ID": 13,
        "Activity": 36,
        "Activity slug": 24,
        "Status": 12,
        f"Started ({settings.TIME_ZONE})": 26,
        f"Finished ({settings.TIME_ZONE})": 26,
        "Questions answered": 21,
        "Attempts": 12,
        "Score (%)": 12,
        "Reached the end": 18,
        "activity_completed": 21,
        "Runs": 8,
        "Run counted": 15,
        "Best score (%)": 16,
        "Note": 40,
    }


def cells(
    rows: Iterable[Row], text: Callable[[str], str], time: Callable[[datetime], Cell]
) -> Iterator[tuple[Cell, ...]]:
    """Each row under `columns`, with the format's own way of writing what people typed, and times."""
    zone = timezone.get_default_timezone()
    for row in rows:
        result = row.result
        yield (
            text(row.learner),
            row.learner_id,
            text(row.activity.title.strip()),
            text(row.activity.slug),
            result.status,
            time(result.started.astimezone(zone)) if result.started else None,
            time(result.finished.astimezone(zone)) if result.finished else None,
            result.questions,
            result.attempts,
            row.percent,
            "yes" if result.status == COMPLETED else "no",
            "yes" if result.succeeded else "no",
            row.runs,
            row.counted,
            row.best_percent,
            row.note,
        )


def _defused(text: str) -> str:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def csv_chunks(rows: Iterable[Row]) -> Iterator[bytes]:
    # Without the byte order mark, Excel reads the file in a legacy code page and garbles accents.
    yield _csv_text([columns()]).encode("utf-8-sig")
    # Spreadsheets do not recognise a time that has an offset.
    lines = cells(rows, _defused, lambda moment: moment.isoformat(" ")[:19])
    while text := _csv_text(islice(lines, ROWS_A_CHUNK)):
        yield text.encode()


def _csv_text(lines: Iterable[Iterable[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue()


def xlsx_bytes(rows: Iterable[Row]) -> bytes:
    file = io.BytesIO()
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with Workbook(file, options) as book:
        lines = cells(rows, str, lambda moment: moment.replace(tzinfo=None, microsecond=0))
        number = ROWS_A_SHEET
        while number == ROWS_A_SHEET:
            sheet = book.add_worksheet(
                f"Completion {len(book.worksheets()) + 1}" if book.worksheets() else "Completion"
            )
            sheet.write_row(0, 0, columns(), book.add_format({"bold": True}))
            sheet.freeze_panes(1, 1)
            for column, width in enumerate(columns().values()):
                sheet.set_column(column, column, width)
            # Choosing by type keeps text as text: left to guess, the library would make formulas and links.
            writers = {str: sheet.write_string, datetime: sheet.write_datetime}
            number = 0
            for number, line in enumerate(islice(lines, ROWS_A_SHEET), 1):
                for column, cell in enumerate(line):
                    if cell not in (None, ""):
                        writers.get(type(cell), sheet.write_number)(number, column, cell)
            sheet.autofilter(0, 0, number, len(columns()) - 1)
    return file.getvalue()
