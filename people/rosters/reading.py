"""Turns a spreadsheet into a list of people, or says which rows are wrong."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from people.rosters import columns
from people.rosters.columns import EMAIL, FIRST, KEEP, LAST, NAME, NUMBER, SKIP
from people.tables import HEADER_WITHIN, Row, read_tables

LONGEST = {"name": 80, "email": 254, "number": 60, "detail": 200}
NOTHING = ("-", "–", "—", "n/a", "none", "null", "#n/a")
FOOTER = re.compile(
    r"(totals?|count)\W*(students|pupils)?[\W\d]*|(page|printed|generated|exported|total)\b.*\d.*", re.I
)


class BadRoster(ValueError):
    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems


@dataclass(frozen=True)
class Sheet:
    headings: list[str]
    uses: list[str]
    rows: list[Row]
    encoding: str | None
    name: str
    others: list[str]  # the workbook's other sheets


@dataclass(eq=False)
class Listed:
    row: int
    name: str
    email: str
    number: str
    details: dict[str, str] = field(default_factory=dict)


def given_first(name: str) -> str:
    last, _comma, first = name.partition(",")
    return f"{first.strip()} {last}".strip()


def name_key(name: str) -> str:
    """The same for "Muñoz, Ana" and "ana munoz"."""
    return " ".join(re.sub(r"[-.,'’]", " ", columns.plain(given_first(name))).split())


def number_key(number: str) -> str:
    """Spreadsheets drop leading zeros."""
    return number.casefold().lstrip("0") or number[:1]


def open_sheet(data: bytes, encoding: str | None = None, name: str = "") -> Sheet:
    tables = read_tables(data, lambda cells: columns.known_headings(cells) > 0, encoding)
    if name and name not in [table.name for table in tables]:
        raise BadRoster(_("The file has no sheet named “%s”.") % name)
    table = min(tables, key=lambda table: (table.name != name, table.hidden, not table.header))
    others = [other.name for other in tables if other is not table]
    if table.header:
        # A title such as "Students" reads as a heading too, so the fullest header near the top wins.
        rows = [table.header, *table.rows]
        header = max(rows[:HEADER_WITHIN], key=lambda row: (columns.known_headings(row.cells), -row.number))
        rows = [row for row in rows if row.number > header.number and row.cells != header.cells]
        return Sheet(header.cells, columns.uses_of(header.cells), rows, table.encoding, table.name, others)
    width = max(len(row.cells) for row in table.rows)
    uses = [SKIP] * width
    if width == 2 and sum(has_address := ["@" in table.rows[0].cell(column) for column in range(2)]) == 1:
        uses = [EMAIL if address else NAME for address in has_address]
    headings = [_("Column %d") % (column + 1) for column in range(width)]
    return Sheet(headings, uses, table.rows, table.encoding, table.name, others)


def people_in(sheet: Sheet, uses: Sequence[str]) -> tuple[list[Listed], list[str]]:
    """Everyone once, and notes on the rows that were passed over."""
    if not {NAME, FIRST, LAST} & set(uses):
        raise BadRoster(_("No column of names was found. Head one “Name”, or two “First name” and “Last name”."))
    if uses.count(EMAIL) > 1 or uses.count(NUMBER) > 1:
        raise BadRoster(_("Choose at most one column for the email address, and one for the number."))
    people: list[Listed] = []
    notes, problems = [], []
    seen: dict[tuple[str, str], Listed] = {}
    for row in sheet.rows:
        filled = [cell for cell in row.cells if cell]
        if len(filled) <= 2 and FOOTER.fullmatch(" ".join(filled)) and "@" not in "".join(filled):
            notes.append(_about(row.number, _("this looks like a footer, so it was left out.")))
            continue
        try:
            person = _person(row, sheet.headings, uses)
            if earlier := _earlier(person, seen):
                notes.append(_about(row.number, _("repeats row %d, so it was counted once.") % earlier.row))
                continue
        except BadRoster as error:
            problems.append(_about(row.number, error.problems[0]))
            continue
        namesake = seen.setdefault((NAME, name_key(person.name)), person)
        if namesake is not person and not (person.email or person.number):
            notes.append(_about(row.number, _("has the name in row %d, and counts as another person.") % namesake.row))
        people.append(person)
    if problems or not people:
        raise BadRoster(*problems or [_("The file has headings but no people.")])
    return people, notes


def _about(row: int, text: str) -> str:
    return _("Row %(row)d: %(text)s") % {"row": row, "text": text}


def _tidy(text: str) -> str:
    text = " ".join(re.sub("[\x00-\x1f\u200b\ufeff]", " ", unicodedata.normalize("NFC", text)).split())
    return re.sub(r"^'(?=[-=+@])", "", text)  # The mark that keeps our own CSV's cells from running.


def _person(row: Row, headings: Sequence[str], uses: Sequence[str]) -> Listed:
    def cell(use: str) -> str:
        return _tidy(" ".join(row.cell(column) for column, its in enumerate(uses) if its == use))

    if len(row.cells) > len(headings):
        raise BadRoster(_("it has more cells than there are headings. Put a name with a comma in quotation marks."))
    name = cell(NAME) or f"{cell(FIRST)} {cell(LAST)}".strip()
    email, number = ("" if text.lower() in NOTHING else text for text in (cell(EMAIL).lower(), cell(NUMBER)))
    email = re.sub(r"^mailto:|^.*<(?=.*>$)|>$", "", email[:1000])
    number = re.sub(r'^="(.*)"$|^(\d+)\.0$|^\'(\d+)$', r"\1\2\3", number)
    details = {headings[column]: _tidy(row.cell(column)) for column, use in enumerate(uses) if use == KEEP}
    if not any(letter.isalnum() for letter in name):
        raise BadRoster(_("the name is missing."))
    for kind, text in [
        ("name", name),
        ("email", email),
        ("number", number),
        *(("detail", t) for t in details.values()),
    ]:
        if len(text) > LONGEST[kind]:
            raise BadRoster(_("“%(text)s…” is over %(most)d characters.") % {"text": text[:30], "most": LONGEST[kind]})
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number, re.IGNORECASE):
        raise BadRoster(_("the spreadsheet has rounded the number to %s. Format its column as text.") % number)
    if email:
        try:
            validate_email(email)
        except ValidationError:
            raise BadRoster(_("“%s” is not an email address. Correct it, or leave it empty.") % email) from None
    return Listed(row.number, name, email, number, details)


def _earlier(person: Listed, seen: dict[tuple[str, str], Listed]) -> Listed | None:
    """The row that this one repeats. Those who share an address, as twins may, need numbers to tell them apart."""
    keys = [(use, key) for use, key in ((NUMBER, number_key(person.number)), (EMAIL, person.email)) if key]
    for use, key in keys:
        earlier = seen.get((use, key))
        if earlier is None or (use == EMAIL and earlier.number and person.number):
            continue
        if name_key(earlier.name) != name_key(person.name) or len({earlier.email, person.email} - {""}) > 1:
            said = {"value": person.number if use == NUMBER else key, "row": earlier.row}
            raise BadRoster(_("“%(value)s” is also in row %(row)d, with another name or address.") % said)
        earlier.email, earlier.number = earlier.email or person.email, earlier.number or person.number
        for known in keys:
            seen.setdefault(known, earlier)
        return earlier
    for known in keys:
        seen.setdefault(known, person)
    return None
