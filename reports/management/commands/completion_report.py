import sys
from datetime import date
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError, CommandParser

from activities.models import Activity
from mastery.models import Course
from reports.selection import FIRST_DAY, LAST_DAY, OVERDUE, STATUS_LABELS, Selection
from reports.sheets.catalogue import SHEETS, log_export
from reports.tables import Table, csv_chunks
from reports.workbooks import xlsx_bytes
from rooms.management.classes import classes_named

STATUSES = [*STATUS_LABELS, OVERDUE]


class Command(BaseCommand):
    help = "Export who has completed what: one row for each learner and activity, unless --sheet says otherwise."
    requires_system_checks = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--sheet", metavar="|".join(SHEETS), default="completion", help="default: completion")
        parser.add_argument("--activity", metavar="SLUG", help="only this activity")
        parser.add_argument("--course", metavar="SLUG", help="only this course")
        parser.add_argument("--class", metavar="NAME", help="only the class with this name")
        parser.add_argument("--learner", metavar="TEXT", default="", help="part of a name, a whole number, or #ID")
        parser.add_argument("--roster", metavar="COLUMN=VALUE", default="", help="only those with this on their roster")
        parser.add_argument("--status", default="", help=f"one of: {', '.join(STATUSES)}")
        parser.add_argument("--since", metavar="YYYY-MM-DD", help="only what was finished on this day or later")
        parser.add_argument("--until", metavar="YYYY-MM-DD", help="only what was finished on this day or earlier")
        parser.add_argument("--format", metavar="csv|xlsx", help="default: xlsx if FILE ends in .xlsx, else csv")
        parser.add_argument("--output", metavar="FILE", type=Path, help="default: standard output")

    def handle(self, *args: Any, sheet: str, output: Path | None, **options: Any) -> None:
        kind = (options["format"] or ("xlsx" if output and output.suffix.lower() == ".xlsx" else "csv")).lower()
        if kind not in ("csv", "xlsx"):
            raise CommandError(f"The format must be csv or xlsx, not “{kind}”.")
        if sheet not in SHEETS:
            raise CommandError(f"There is no such sheet: “{sheet}”. Choose from: {', '.join(SHEETS)}.")
        selection = selected(options)
        if output is None and kind == "xlsx" and sys.stdout.isatty():
            raise CommandError("A workbook cannot be shown in a terminal. Add --output report.xlsx.")
        try:
            if output is None:
                write(kind, SHEETS[sheet](selection), sys.stdout.buffer)
            else:
                with output.open("wb") as file:
                    write(kind, SHEETS[sheet](selection), file)
        except OSError as error:
            raise CommandError(f"{output or 'Standard output'} cannot be written: {error.strerror}.") from None
        log_export(selection, sheet, kind)


def selected(options: dict[str, Any]) -> Selection:
    for name, known in (("course", Course.objects), ("activity", Activity.objects)):
        if options[name] is not None and not known.filter(slug=options[name]).exists():
            raise CommandError(f"There is no such {name}: “{options[name]}”. Give the slug that ends its address.")
    if options["status"] not in ("", *STATUSES):
        raise CommandError(f"There is no such status: “{options['status']}”. Choose from: {', '.join(STATUSES)}.")
    selection = Selection(
        course=options["course"] or "",
        activity=options["activity"] or "",
        classes=None if options["class"] is None else [each.pk for each in classes_named(options["class"])],
        learner=options["learner"].strip(),
        roster=options["roster"],
        status=options["status"],
        since=day(options["since"]),
        until=day(options["until"]),
    )
    if selection.since and selection.until and selection.since > selection.until:
        raise CommandError("--until is before --since.")
    if selection.roster and not any(selection.roster.startswith(f"{each}=") for each in selection.roster_values):
        columns = ", ".join(selection.roster_values) or "none"
        raise CommandError(
            f"There is no such roster column: “{selection.roster}”. Give COLUMN=VALUE. Columns: {columns}."
        )
    return selection


def day(text: str | None) -> date | None:
    try:
        return None if text is None else min(max(date.fromisoformat(text), FIRST_DAY), LAST_DAY)
    except ValueError:
        raise CommandError(f"“{text}” is not a date. Write it as YYYY-MM-DD.") from None


def write(kind: str, table: Table, file: IO[bytes]) -> None:
    file.writelines(csv_chunks(table) if kind == "csv" else [xlsx_bytes(table)])
    file.flush()
