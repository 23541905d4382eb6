"""A row for each learner and course."""

from collections.abc import Iterator

from reports.courses import with_progress
from reports.selection import Selection
from reports.sheets import roster
from reports.tables import YES_OR_NO, Cell, Column, Table, plain, text, time


def table(selection: Selection) -> Table:
    columns = [
        *roster.WHO,
        roster.COURSE,
        text("Course slug"),
        Column("Status"),
        time("Completed"),
        *plain("Course version", "Certificate"),
        time("Due"),
        *plain("Late", "Overdue", "Activities", "Reached the end", "activity_completed", "Passed"),
        *plain("Required activities", "Required activities passed", "Critical skills", "Critical skills mastered"),
        *plain("Skills mastered", "Skills being learnt", "Skills never asked", "Provisional grades"),
        *roster.columns(selection),
    ]
    return Table("Courses", columns, _lines(selection))


def _lines(selection: Selection) -> Iterator[list[Cell]]:
    for row, progress in with_progress(selection):
        yield [
            *row.who,
            row.offering.course.slug,
            row.status,
            *(row.certificate or (None, None, None)),
            row.due,
            YES_OR_NO[row.late],
            YES_OR_NO[row.overdue],
            progress.activities,
            progress.ended,
            progress.succeeded,
            progress.passed,
            progress.required,
            progress.required_passed,
            progress.critical.total,
            progress.critical.mastered,
            *progress.skills,
            progress.provisional,
            *roster.cells(selection, row.details),
        ]
