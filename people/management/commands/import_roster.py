import csv
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from people.cells import defused
from people.models import Enrolment, SchoolClass, User
from people.rosters.columns import KEEP, SKIP, plain
from people.rosters.importing import import_roster, usual_uses
from people.rosters.planning import Plan
from people.rosters.reading import BadRoster, Sheet, open_sheet, people_in
from people.tables import MAX_BYTES, UnreadableTable

PROBLEMS_SHOWN = 50


class Command(BaseCommand):
    help = "Enrol the people in a CSV or XLSX file, creating the class if need be, and print the class as CSV."
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="CLASS", help="the class's name, or its code")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--keep", action="append", default=[], metavar="COLUMN", help="keep it for reports")
        parser.add_argument("--deactivate-missing", action="store_true", help="their records are kept")
        parser.add_argument("--teacher", metavar="USERNAME", help="add this teacher to the class")
        parser.add_argument("--encoding", help="such as cp1251, for a file that is not UTF-8, UTF-16 or cp1252")
        parser.add_argument("--sheet", default="", help="which of a workbook's sheets to read")

    def handle(self, *args: Any, name: str, file: Path, deactivate_missing: bool, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                sheet = open_sheet(opened.read(MAX_BYTES + 1), options["encoding"], options["sheet"])
            with transaction.atomic():
                school_class = find_class(" ".join(name.split()))
                if options["teacher"]:
                    school_class.teachers.add(find_teacher(options["teacher"]))
                rows, notes = people_in(sheet, chosen_uses(school_class, sheet, options["keep"]))
                done = import_roster(school_class, rows, None, deactivate=deactivate_missing)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from None
        except UnreadableTable as error:
            raise CommandError(f"{file}: {error}") from None
        except BadRoster as error:
            more = len(error.problems) - PROBLEMS_SHOWN
            lines = [*error.problems[:PROBLEMS_SHOWN], *([f"…and {more} more."] if more > 0 else [])]
            raise CommandError("\n".join([f"Nothing was imported from {file}.", *lines])) from None
        if sheet.others:
            notes.append(f"Read the sheet “{sheet.name}”. --sheet chooses another: {', '.join(sheet.others)}.")
        for line in [*notes, *summary(done, deactivate_missing)]:
            self.stderr.write(line, style_func=str)
        active = school_class.enrolments.filter(status=Enrolment.Status.ACTIVE)
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(["name", "email"])
        for email, student in sorted(active.values_list("student__email", "student__name")):
            writer.writerow([defused(student), defused(email)])


def find_class(name: str) -> SchoolClass:
    if not 0 < len(name) <= 120:
        raise CommandError("A class's name needs from 1 to 120 characters.")
    classes = SchoolClass.objects.filter(private=False)
    found = list(classes.filter(name__iexact=name, archived=False) or classes.filter(code=name))
    if len(found) > 1:
        codes = ", ".join(one.code for one in found)
        raise CommandError(f"{len(found)} classes are called “{name}”. Give the code of one instead: {codes}.")
    return found[0] if found else classes.create(name=name)


def find_teacher(username: str) -> User:
    teacher = User.objects.filter(username=username).first()
    if not teacher or not teacher.teaches:
        raise CommandError(f"No teacher has the username “{username}”.")
    return teacher


def chosen_uses(school_class: SchoolClass, sheet: Sheet, keep: list[str]) -> list[str]:
    uses, headings = usual_uses(school_class, sheet), [plain(heading) for heading in sheet.headings]
    for heading in keep:
        if plain(heading) not in headings:
            raise CommandError(f"There is no column “{heading}”. The file has: {', '.join(sheet.headings)}.")
        if uses[column := headings.index(plain(heading))] == SKIP:
            uses[column] = KEEP
    return uses


def summary(done: Plan, deactivated: bool) -> list[str]:
    lines = [
        f"Row {change.listed.row}: the {field} “{old}” is now “{new}”."
        for change in done.changes
        for field, (old, new) in change.edits.items()
        if old
    ]
    lines.append("{added} added, {changed} changed, {same} unchanged.".format(**done.counts()))
    if done.missing:
        fate = "deactivated" if deactivated else "still active (--deactivate-missing deactivates them)"
        lines.append(f"{len(done.missing)} not in the file, and {fate}.")
    return lines
