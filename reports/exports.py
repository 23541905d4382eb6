"""The completion report as a file."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice

from django.utils import timezone
from xlsxwriter import Workbook

from people.cells import defused
from reports.completion import note
from rooms.results.rows import Row
from rooms.results.rule import COMPLETED

ROWS_A_CHUNK = 1000
ROWS_A_SHEET = 1_048_575  # Excel's limit, less the headings.
YES_OR_NO = {True: "yes", False: "no", None: ""}
Cell = str | float | datetime | None


def columns(extras: Sequence[str]) -> dict[str, int]:
    """Each heading, with its width in a workbook. `extras` are a roster's own."""
    zone = timezone.get_current_timezone_name()
    ours = {
        "Learner": 24,
        "Learner ID": 13,
        "Activity": 36,
        "Activity slug": 24,
        "Status": 12,
        f"Started ({zone})": 26,
        f"Finished ({zone})": 26,
        "Questions answered": 21,
        "Attempts": 12,
        "Score (%)": 12,
        "Reached the end": 18,
        "activity_completed": 21,
        "Runs": 8,
        "Run counted": 15,
        "Best score (%)": 16,
        "Note": 40,
        "Class": 20,
        "Number": 14,
        "Assignment": 14,
        f"Due ({zone})": 26,
        "Pass mark (%)": 16,
        "Passed": 10,
        "Late": 8,
        "Overdue": 11,
        "Excused": 11,
        "Attendance": 14,
        "Provisional grades": 20,
    }
    return ours | {f"Roster: {heading}": 22 for heading in extras}


def cells(
    rows: Iterable[Row], extras: Sequence[str], text: Callable[[str], str], time: Callable[[datetime], Cell]
) -> Iterator[tuple[Cell, ...]]:
    """Each row under `columns`, with the format's own way of writing what people typed, and times."""
    zone = timezone.get_current_timezone()
    for row in rows:
        result, standing, assignment = row.standing.result, row.standing, row.assignment
        yield (
            text(row.learner),
            row.learner_id,
            text(assignment.activity.title.strip()),
            text(assignment.activity.slug),
            result.status,
            time(result.started.astimezone(zone)) if result.started else None,
            time(result.finished.astimezone(zone)) if result.finished else None,
            result.questions,
            result.attempts,
            row.percent,
            "yes" if result.status == COMPLETED else "no",
            "yes" if result.succeeded else "no",
            standing.runs,
            standing.counted,
            row.best_percent,
            note(row),
            text(assignment.school_class.name.strip()) if assignment.school_class else "",
            text(row.number.strip()),
            "" if assignment.plain else assignment.code,
            time(row.terms.due.astimezone(zone)) if row.terms.due else None,
            row.terms.pass_mark,
            YES_OR_NO[standing.passed],
            YES_OR_NO[standing.late],
            YES_OR_NO[row.overdue],
            YES_OR_NO[row.terms.excused],
            row.attendance,
            result.provisional,
            *[text(str((row.details or {}).get(heading, "")).strip()) for heading in extras],
        )


def csv_chunks(rows: Iterable[Row], extras: Sequence[str] = ()) -> Iterator[bytes]:
    # Without the byte order mark, Excel reads the file in a legacy code page and garbles accents.
    yield _csv_text([columns(extras)]).encode("utf-8-sig")
    # Spreadsheets do not recognise a time that has an offset.
    lines = cells(rows, extras, defused, lambda moment: moment.isoformat(" ")[:19])
    while text := _csv_text(islice(lines, ROWS_A_CHUNK)):
        yield text.encode()


def _csv_text(lines: Iterable[Iterable[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue()


def xlsx_bytes(rows: Iterable[Row], extras: Sequence[str] = ()) -> bytes:
    file = io.BytesIO()
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with Workbook(file, options) as book:
        lines = cells(rows, extras, str, lambda moment: moment.replace(tzinfo=None, microsecond=0))
        number = ROWS_A_SHEET
        while number == ROWS_A_SHEET:
            sheet = book.add_worksheet(
                f"Completion {len(book.worksheets()) + 1}" if book.worksheets() else "Completion"
            )
            sheet.write_row(0, 0, columns(extras), book.add_format({"bold": True}))
            sheet.freeze_panes(1, 1)
            for column, width in enumerate(columns(extras).values()):
                sheet.set_column(column, column, width)
            # Choosing by type keeps text as text: left to guess, the library would make formulas and links.
            writers = {str: sheet.write_string, datetime: sheet.write_datetime}
            number = 0
            for number, line in enumerate(islice(lines, ROWS_A_SHEET), 1):
                for column, cell in enumerate(line):
                    if cell not in (None, ""):
                        writers.get(type(cell), sheet.write_number)(number, column, cell)
            sheet.autofilter(0, 0, number, len(columns(extras)) - 1)
    return file.getvalue()
