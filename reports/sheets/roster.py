"""Whom a row is about, and the extra columns that rosters kept, as any sheet carries them."""

from reports.selection import Selection
from reports.tables import Cell, Column, text

LEARNER = (text("Learner"), Column("Learner ID"))
NUMBER, CLASS, COURSE, SKILL = text("Number", 14), text("Class", 20), text("Course", 30), text("Skill", 30)
WHO = (*LEARNER, NUMBER, CLASS)


def columns(selection: Selection) -> list[Column]:
    return [text(f"Roster: {heading}", 22) for heading in selection.roster_values]


def cells(selection: Selection, details: dict[str, str] | None) -> list[Cell]:
    return [str(details.get(heading, "")) if details else "" for heading in selection.roster_values]
