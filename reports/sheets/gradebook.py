"""A row for each student and class, and a column for each activity."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from activities.models import Activity
from reports.completion import activities_in, selected_rows
from reports.selection import OVERDUE, Selection
from reports.sheets import roster
from reports.tables import Cell, Column, Table, plain
from rooms.results.ordering import naturally
from rooms.results.rows import Row
from rooms.results.rule import COMPLETED


@dataclass
class Line:
    order: tuple[str, str, int, int]
    who: list[Cell]
    extras: list[Cell]
    marks: dict[int, float | str] = field(default_factory=dict)  # by activity
    provisional: int = 0


def table(selection: Selection) -> Table:
    activities = activities_in(selection.assignments)
    titles = Counter(each.title for each in activities)
    columns = [
        *roster.WHO,
        *(Column(each.title if titles[each.title] == 1 else f"{each.title} ({each.slug})") for each in activities),
        *plain("Average (%)", "Provisional grades"),
        *roster.columns(selection),
    ]
    return Table("Gradebook", columns, _lines(selection, activities))


def _lines(selection: Selection, activities: list[Activity]) -> Iterator[list[Cell]]:
    lines: dict[tuple[int, int | None], Line] = {}
    for row in selected_rows(selection):
        assignment, mark = row.assignment, _mark(row)
        if not (line := lines.get(key := (row.learner_id, assignment.school_class_id))):
            class_name = assignment.school_class.name if assignment.school_class else ""
            order = (naturally(class_name), naturally(row.learner), row.learner_id, assignment.school_class_id or 0)
            who: list[Cell] = [row.learner, row.learner_id, row.number, class_name]
            line = lines[key] = Line(order, who, roster.cells(selection, row.details))
        earlier = line.marks.get(assignment.activity_id)  # The same activity may have been set twice.
        line.marks[assignment.activity_id] = mark if earlier is None else max(mark, earlier, key=_rank)
        line.provisional += row.result.provisional
    for line in sorted(lines.values(), key=lambda line: line.order):
        scores = [mark for mark in line.marks.values() if not isinstance(mark, str)]
        average = round(fmean(scores), 1) if scores else None
        yield [*line.who, *(line.marks.get(each.pk) for each in activities), average, line.provisional, *line.extras]


def _mark(row: Row) -> float | str:
    """Words in place of a score, so that work that was not done is never averaged as a zero."""
    if row.terms.excused:
        return "excused"
    if row.result.status == COMPLETED and (score := row.percent) is not None:
        return score
    return OVERDUE if row.overdue else row.result.status


def _rank(mark: float | str) -> float:
    return (-1 if mark == COMPLETED else -2) if isinstance(mark, str) else mark
