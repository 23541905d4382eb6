"""Tells what kind of file was brought, and makes an activity's source of it."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from activities.format import UnreadableFile, decode, read_activity
from activities.format.editing import to_yaml
from activities.importers import aiken, columns, gift, sheets, steps
from activities.importers.questions import Bank, NotImportable
from activities.importers.wording import one_line, printable
from people.tables import UnreadableTable, read_tables

# The last three are taken so that their owners can be told how to save them.
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
SUFFIXES = (".gift", ".aiken", ".txt", *SHEET_SUFFIXES)


@dataclass(frozen=True)
class Converted:
    title: str
    source: str
    # What was dropped or changed, each with its line or row.
    left_out: list[str]


def convert(filename: str, data: bytes, encoding: str | None = None) -> Converted | None:
    """None if it is not a file of questions. Raises NotImportable if it is one, and none of them can be used."""
    path = PurePath(filename)
    try:
        bank = _read(path.suffix.lower(), data, encoding)
    except (UnreadableFile, UnreadableTable) as error:
        raise NotImportable(str(error)) from error
    if bank is None:
        return None
    if not bank.questions:
        reasons = " ".join(bank.left_out[:5]) or "It holds none. Check that it was saved with its questions."
        raise NotImportable(f"No questions could be read from the file. {reasons}")
    name = one_line(re.sub(r"(?i)\.(gift|aiken)$", "", path.stem).replace("_", " "))[:100] or "Questions"
    title = name[0].upper() + name[1:]
    source = to_yaml(steps.activity(title, bank.questions))
    if errors := read_activity(source).errors:
        raise NotImportable(f"These questions do not fit in one activity. {errors[0].message}. Split the file.")
    return Converted(title, source, bank.left_out)


def _read(suffix: str, data: bytes, encoding: str | None) -> Bank | None:
    if suffix in SHEET_SUFFIXES:
        return sheets.read(read_tables(data, columns.is_header, encoding))
    if suffix not in SUFFIXES:
        return None
    text = printable(decode(data, encoding))
    if suffix == ".txt" and re.search(r"(?m)^\{?[\"']?sections[\"']? *:", text):
        return None
    if suffix == ".aiken" or (suffix == ".txt" and aiken.signs(text) >= max(gift.signs(text), 1)):
        return aiken.read(text)
    # Excel saves tab-separated sheets as .txt.
    if suffix == ".txt" and any(
        columns.is_header([cell.strip('" ') for cell in re.split("[\t,;]", line[:2000])])
        for line in text.split("\n", 30)[:30]
    ):
        return sheets.read(read_tables(data, columns.is_header, encoding))
    return gift.read(text) if suffix == ".gift" or gift.signs(text) else None
