"""A row for each learner in the course report and each of that course's skills."""

from collections.abc import Iterator

from mastery.models import Skill
from reports.attainment import masteries
from reports.courses import course_rows
from reports.selection import Selection
from reports.sheets import roster
from reports.tables import YES_OR_NO, Cell, Column, Table, in_batches, plain, time
from rooms.results.rule import percent

LEARNERS_AT_ONCE = 250
FIELDS = ("state", "mastered_at", "estimate", "answers", "failures", "mistaken")


def table(selection: Selection) -> Table:
    columns = [
        *roster.WHO,
        roster.COURSE,
        roster.SKILL,
        Column("Criticality", 14),
        Column("State", 14),
        Column("Mastered"),
        time("Mastered on"),
        *plain("Estimate (%)", "Answers right", "Answers wrong", "Only thinks they know"),
        *roster.columns(selection),
    ]
    return Table("Skills", columns, _lines(selection))


def _lines(selection: Selection) -> Iterator[list[Cell]]:
    for rows in in_batches(course_rows(selection), LEARNERS_AT_ONCE):
        courses = {row.offering.course_id for row in rows}
        skills = list(Skill.objects.filter(course__in=courses, archived=False))
        found = masteries(courses, {row.learner_id for row in rows}).values_list("learner", "skill", *FIELDS)
        states = {(learner, skill): rest for learner, skill, *rest in found}
        for row in rows:
            who, extras, course = row.who, roster.cells(selection, row.details), row.offering.course_id
            for skill in skills:
                if skill.course_id != course:
                    continue
                standing: list[Cell] = ["never asked", "no", None, None, None, None, ""]
                if known := states.get((row.learner_id, skill.pk)):
                    state, mastered_at, estimate, answers, failures, mistaken = known
                    standing = [state.replace("_", " "), YES_OR_NO[state == "mastered"], mastered_at]
                    standing += [percent(estimate), answers - failures, failures, YES_OR_NO[mistaken]]
                yield [*who, skill.title, skill.criticality, *standing, *extras]
