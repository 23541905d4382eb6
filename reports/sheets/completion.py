"""A row for each learner and assignment. Other programs read it, so new columns go at the very end."""

from collections.abc import Iterator

from reports.completion import CourseNotes, note, selected_rows
from reports.selection import Selection
from reports.sheets import roster
from reports.tables import YES_OR_NO, Cell, Column, Table, plain, text, time
from rooms.models import Assignment
from rooms.results.rule import COMPLETED


def table(selection: Selection) -> Table:
    columns = [
        *roster.LEARNER,
        text("Activity", 36),
        text("Activity slug"),
        Column("Status"),
        time("Started"),
        time("Finished"),
        *plain("Questions answered", "Attempts", "Score (%)", "Reached the end", "activity_completed"),
        *plain("Runs", "Run counted", "Best score (%)"),
        Column("Note", 40),
        roster.CLASS,
        roster.NUMBER,
        Column("Assignment"),
        time("Due"),
        *plain("Pass mark (%)", "Passed", "Late", "Overdue", "Excused", "Attendance", "Provisional grades"),
        *roster.columns(selection),
        roster.COURSE,
        *plain("Mastered", "Skills mastered", "Skills being learnt", "Skills never asked"),
        time("Course completed"),
        *plain("Course version", "Certificate"),
    ]
    return Table("Completion", columns, _lines(selection))


def _lines(selection: Selection) -> Iterator[list[Cell]]:
    courses = CourseNotes(selection)
    settings: dict[int, tuple[str, str, str, str]] = {}
    for row in selected_rows(selection):
        result, standing, link = row.standing.result, row.standing, row.assignment.id
        title, slug, class_name, code = settings.get(link) or settings.setdefault(link, _setting(row.assignment))
        course = courses.on(row)
        skills = course.skills
        yield [
            row.learner,
            row.learner_id,
            title,
            slug,
            result.status,
            result.started,
            result.finished,
            result.questions,
            result.attempts,
            row.percent,
            YES_OR_NO[result.status == COMPLETED],
            YES_OR_NO[result.succeeded],
            standing.runs,
            standing.counted,
            row.best_percent,
            note(row),
            class_name,
            row.number,
            code,
            row.terms.due,
            row.terms.pass_mark,
            YES_OR_NO[course.passed],
            YES_OR_NO[standing.late],
            YES_OR_NO[row.overdue],
            YES_OR_NO[row.terms.excused],
            row.attendance,
            result.provisional,
            *roster.cells(selection, row.details),
            course.title,
            YES_OR_NO[skills and skills.mastered == skills.total],
            *(skills or (None, None, None)),
            *(course.certificate or (None, None, None)),
        ]


def _setting(assignment: Assignment) -> tuple[str, str, str, str]:
    class_name = assignment.school_class.name if assignment.school_class else ""
    return assignment.activity.title, assignment.activity.slug, class_name, "" if assignment.plain else assignment.code
