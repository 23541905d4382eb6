"""Reads sheets with a question to a row."""

import re
from decimal import Decimal

from openpyxl.utils import get_column_letter

from activities.importers import columns, keys
from activities.importers.questions import (
    Answer,
    Bank,
    LeftOut,
    NotImportable,
    Question,
    check_length,
    excerpt,
    number_rule,
)
from activities.importers.wording import from_text, one_line
from people.tables import Row, Table

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
NO_HEADER = "no row has headings such as Question and Answer, or Question, A, B, C and Correct"


def read(tables: list[Table]) -> Bank:
    bank = Bank()
    several = sum(bool(table.header) and not table.hidden for table in tables) > 1
    for table in tables:
        sheet = f"Sheet {excerpt(table.name)}"
        rows = f"{sheet}, row" if len(tables) > 1 else "Row"
        if table.hidden:
            bank.note(sheet, "It was left out, because it is hidden.")
        elif table.header:
            _Sheet(table, table.header, bank, rows, table.name if several else "").read()
        elif table.rows[0].cell(0).endswith("?") and max(len(row.cells) for row in table.rows) == 2:
            bank.note(
                f"{rows} {table.rows[0].number}", "With no headings, the columns were read as question and answer."
            )
            _Sheet(table, Row(0, ["Question", "Answer"]), bank, rows, "").read()
        elif len(tables) > 1:
            bank.note(sheet, f"It was left out, because {NO_HEADER}.")
        else:
            raise NotImportable(f"No questions were found, because {NO_HEADER}. Add them above the questions.")
    return bank


class _Sheet:
    def __init__(self, table: Table, header: Row, bank: Bank, rows: str, section: str) -> None:
        self.table, self.header, self.bank, self.rows, self.section = table, header, bank, rows, one_line(section)
        self.roles = columns.roles(header.cells)
        key_heading = self.cell(header, "right").casefold()
        # In Kahoot and Blooket, keys are numbers, and any one of the right answers will do.
        self.is_game = "answer(s)" in key_heading and _are_numbered(self.cells(header, "option"))
        self.usual = {"number"} if self.is_game else self.habits()

    def habits(self) -> set[str]:
        found = keys.habits(keys.readings(self.cell(row, "right")[:1000], self.options(row)) for row in self.table.rows)
        # Under lettered headings, a number is not a place.
        if not _are_numbered(self.cells(self.header, "option")) and "number" not in found:
            return found if "letter" in found and "text" not in found else found | {"text"}
        return found

    def read(self) -> None:
        for row in self.table.above:
            self.bank.skip(self.where(row), " ".join(row.cells), "it is above the headings")
        self.note_unused_columns()
        meaningful = [column for role, found in self.roles.items() if role != "number" for column in found]
        for row in self.table.rows:
            self.section = one_line(self.cell(row, "section")) or self.section
            # Templates come with numbered empty rows, and long sheets repeat their headings.
            if row.cells == self.header.cells or not any(row.cell(column) for column in meaningful):
                continue
            if [cell for cell in row.cells if cell] == [self.cell(row, "section")]:
                continue
            try:
                check_length("".join(row.cells))
                self.bank.add(self.where(row), self.question(row))
            except LeftOut as why:
                self.bank.skip(self.where(row), self.cell(row, "question") or " ".join(row.cells), why)

    def note_unused_columns(self) -> None:
        used = {column for found in self.roles.values() for column in found}
        for column in range(max((len(row.cells) for row in self.table.rows), default=0)):
            filled = [row for row in self.table.rows if row.cell(column)]
            heading = self.header.cell(column)
            is_numbering = column == 0 and not heading and all(row.cells[0].isdecimal() for row in filled)
            if column in used or not filled or is_numbering:
                continue
            if heading:
                self.bank.note(self.where(self.header), f"The column {excerpt(heading)} was left out.")
            for row in () if heading else filled:
                why = f"column {get_column_letter(column + 1)} has no heading"
                self.bank.skip(self.where(row), row.cell(column), why)

    def question(self, row: Row) -> Question:
        question = Question(
            "typed",
            from_text(self.cell(row, "question")),
            title=one_line(self.cell(row, "title")),
            section=self.section,
            hints=[hint for hint in map(from_text, self.cells(row, "hint")) if hint.markdown],
            if_wrong=from_text(self.cell(row, "if_wrong")),
            explanation=from_text(self.cell(row, "explanation")),
        )
        key, options, kind = self.cell(row, "right"), self.options(row), self.cell(row, "type").casefold()
        wrong = [one_line(text) for text in self.cells(row, "wrong") if text]
        accepted = [one_line(text) for text in (key, *self.cells(row, "also")) if text]
        if not key and not any(options) and re.search("essay|open|long|paragraph", kind):
            question.kind = "essay"
            return question
        if not key and "blank" in kind:  # Quizizz lists what it accepts under the options.
            accepted, options = list(filter(None, options)), []
        if not accepted:
            raise LeftOut("it has no right answer")
        if any(options):
            right = set().union(*(keys.right_options(text, options, self.usual) for text in (key, *accepted[1:])))
            marked = [(text, index in right) for index, text in enumerate(options) if text]
            several = len({options[index] for index in right}) > 1
            question.kind = "select_all" if several and not self.is_game else "choice"
            marked += [(text, False) for text in wrong]
        elif wrong:
            marked = [(text, True) for text in accepted] + [(text, False) for text in wrong]
            question.kind, question.shuffle = "choice", True
        elif key.casefold() in ("true", "false") or (key.casefold() in ("t", "f") and "true" in kind):
            marked = [(label, label[0] == key[0].upper()) for label in ("True", "False")]
            question.kind = "choice"
        else:
            marked = [(text, True) for whole in accepted for text in _alternatives(whole)]
        question.answers = [self.answer(row, text, is_right, question.kind == "typed") for text, is_right in marked]
        return question

    def answer(self, row: Row, text: str, is_right: bool, is_typed: bool) -> Answer:
        reply = from_text(self.cell(row, "if_right") if is_right else "")
        tolerance = self.cell(row, "tolerance").lstrip("± ").replace(",", ".") or "0"
        is_number = is_typed and _NUMBER.fullmatch(text)
        if tolerance != "0" and not (is_number and _NUMBER.fullmatch(tolerance)):
            raise LeftOut("a tolerance and its answer must both be plain numbers, such as 2.5")
        if not is_number:
            return Answer(text, is_right, reply)
        rule = number_rule(Decimal(text), Decimal(tolerance))
        return Answer(f"{text}, give or take {tolerance}" if rule.tolerance else text, is_right, reply, rule)

    def options(self, row: Row) -> list[str]:
        together = self.cell(row, "options")
        separator = next((sign for sign in "\n|;" if sign in together), ",")
        texts = together.split(separator) if together else self.cells(row, "option")
        return [one_line(text) for text in texts]

    def cells(self, row: Row, role: str) -> list[str]:
        return [row.cell(column) for column in self.roles.get(role, [])]

    def cell(self, row: Row, role: str) -> str:
        return next(iter(self.cells(row, role)), "")

    def where(self, row: Row) -> str:
        return f"{self.rows} {row.number}"


def _are_numbered(headings: list[str]) -> bool:
    return any("1" in heading for heading in headings[:1])


def _alternatives(text: str) -> list[str]:
    """A bar parts accepted answers, except in mathematics such as |x| and P(A|B)."""
    parts = [part.strip() for part in text.split("|")]
    return parts if all(part and part.count("(") == part.count(")") for part in parts) else [text]
