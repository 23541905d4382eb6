import sys
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from activities.models import Activity
from people.audit import record
from reports.completion import all_rows, roster_columns
from reports.exports import csv_chunks, xlsx_bytes
from rooms.management.classes import classes_named
from rooms.models import Assignment


class Command(BaseCommand):
    help = "Export who has completed what: one row for each learner and activity."
    requires_system_checks = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--activity", metavar="SLUG", help="only this activity")
        parser.add_argument("--course", metavar="SLUG", help="only this course (this version has no courses)")
        parser.add_argument("--class", metavar="NAME", help="only the class with this name")
        parser.add_argument("--format", metavar="csv|xlsx", help="default: xlsx if FILE ends in .xlsx, else csv")
        parser.add_argument("--output", metavar="FILE", type=Path, help="default: standard output")

    def handle(self, *args: Any, activity: str | None, output: Path | None, **options: Any) -> None:
        if options["course"] is not None:
            raise CommandError(f"There is no such course: “{options['course']}”.")
        kind = (options["format"] or ("xlsx" if output and output.suffix.lower() == ".xlsx" else "csv")).lower()
        if kind not in ("csv", "xlsx"):
            raise CommandError(f"The format must be csv or xlsx, not “{kind}”.")
        assignments = Assignment.objects.all()
        if activity is not None:
            if not Activity.objects.filter(slug=activity).exists():
                raise CommandError(f"There is no such activity: “{activity}”. Give the slug that ends its address.")
            assignments = assignments.filter(activity__slug=activity)
        classes = [] if options["class"] is None else classes_named(options["class"])
        if classes:
            assignments = assignments.filter(school_class__in=classes)
        if output is None and kind == "xlsx" and sys.stdout.isatty():
            raise CommandError("A workbook cannot be shown in a terminal. Add --output report.xlsx.")
        try:
            if output is None:
                write(kind, assignments, sys.stdout.buffer)
            else:
                with output.open("wb") as file:
                    write(kind, assignments, file)
        except OSError as error:
            raise CommandError(f"{output or 'Standard output'} cannot be written: {error.strerror}.") from None
        class_id = classes[0].pk if len(classes) == 1 else None
        record(None, gettext_noop("Exported results"), class_id=class_id, detail=f"{kind} {activity or ''}".strip())


def write(kind: str, assignments: QuerySet[Assignment], file: IO[bytes]) -> None:
    if kind == "csv":
        file.writelines(csv_chunks(all_rows(assignments), roster_columns(assignments)))
    else:
        file.write(xlsx_bytes(all_rows(assignments), roster_columns(assignments)))
    file.flush()
