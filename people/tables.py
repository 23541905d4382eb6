"""Reads a CSV, TSV or XLSX file into numbered rows of text. Pure: nothing here needs Django."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import openpyxl

from people.cells import shown
from people.text import NotText, decode

MAX_BYTES = 5 * 1024 * 1024
MAX_UNPACKED_BYTES = 20 * 1024 * 1024
MAX_ROWS = 20_000
MAX_COLUMNS = 200
# Counts empty cells and rows too. It leaves room for a sheet that is formatted down to Excel's last row.
MAX_CELLS = 2_000_000
HEADER_WITHIN = 30
SEPARATORS = ",;\t|"
SAVE_AS = "Save it as .xlsx or .csv, and try again."
CORRUPT = f"The file is damaged, or is not a spreadsheet. Open it in your spreadsheet program. {SAVE_AS}"

IsHeader = Callable[[Sequence[str]], bool]


class UnreadableTable(ValueError):
    """Its message names the cause and the fix."""


class Row(NamedTuple):
    # As a spreadsheet program numbers it.
    number: int
    # Trimmed, and without the empty ones at the end.
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """One sheet, without its blank rows. If no header was recognised, every row is in `rows`."""

    above: list[Row]
    header: Row | None
    rows: list[Row]
    # A workbook's sheet has a name and may be hidden; a text file has an encoding.
    name: str = ""
    hidden: bool = False
    encoding: str | None = None


def read_tables(data: bytes, is_header: IsHeader, encoding: str | None = None) -> list[Table]:
    """Every sheet that holds anything. The content tells the kind of file, since names are often wrong."""
    if len(data) > MAX_BYTES:
        raise UnreadableTable(f"The file is larger than {MAX_BYTES >> 20} MB. Split it, or remove its pictures.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableTable(f"This is an old Excel file (.xls), or one with a password. {SAVE_AS}")
    tables = _workbook(data, is_header) if data.startswith(b"PK\x03\x04") else [_separated(data, is_header, encoding)]
    if filled := [table for table in tables if table.header or table.rows]:
        return filled
    raise UnreadableTable("The file is empty. Check that it was saved with its rows.")


class _Allowance:
    """The limits, which a file's sheets share."""

    def __init__(self) -> None:
        self.rows, self.cells = MAX_ROWS, MAX_CELLS

    def filled(self, rows: Iterable[Sequence[str]]) -> Iterator[Row]:
        for number, raw in enumerate(rows, 1):
            self.cells -= len(raw) or 1
            if self.cells < 0:
                raise UnreadableTable(f"The file has over {MAX_CELLS:,} cells. Copy the filled ones to a new file.")
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > MAX_COLUMNS:
                raise UnreadableTable(f"Row {number} has more than {MAX_COLUMNS} columns. Remove those not needed.")
            if cells:
                self.rows -= 1
                if self.rows < 0:
                    raise UnreadableTable(f"The file has more than {MAX_ROWS:,} rows. Split it into several.")
                yield Row(number, cells)


def _table(rows: list[Row], is_header: IsHeader, **facts: Any) -> Table:
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if is_header(row.cells):
            return Table(rows[:index], row, rows[index + 1 :], **facts)
    return Table([], None, rows, **facts)


def _separated(data: bytes, is_header: IsHeader, encoding: str | None) -> Table:
    try:
        text, used = decode(data, encoding)
    except NotText as error:
        raise UnreadableTable(f"{error}. Save it as .xlsx or as CSV in UTF-8.") from error
    if "\0" in text or text.startswith("%PDF-"):
        raise UnreadableTable(CORRUPT)
    if stated := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', text, re.IGNORECASE):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(text, candidate, is_header))
    return _table(list(_Allowance().filled(_records(text, separator, strict=True))), is_header, encoding=used)


def _fit(text: str, separator: str, is_header: IsHeader) -> tuple[int, int]:
    """How well a separator suits: by the header that it reveals, or else by the rows that it divides."""
    records = _records(text[:100_000], separator, strict=False)
    rows = [[cell.strip() for cell in row] for row in islice(filter(any, records), HEADER_WITHIN)]
    return next((len(row) for row in rows if is_header(row)), 0), sum(len(row) > 1 for row in rows)


def _records(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    number = 1
    try:
        for record in csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
        ):
            yield record
            number += 1
    except csv.Error as error:
        # Reading on would swallow the rows that follow into one cell.
        raise UnreadableTable(
            f"Row {number} has a cell that is too long, or that opens with a quotation mark and does not end with one. "
            'Put the whole cell in quotation marks, and write each one inside it as "".'
        ) from error


def _workbook(data: bytes, is_header: IsHeader) -> list[Table]:
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # They are about features that a save would lose.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            allowance = _Allowance()
            sheets = [(sheet, list(allowance.filled(_texts(sheet)))) for sheet in book.worksheets]
    except UnreadableTable:
        raise
    except Exception as error:  # The errors of zip, XML and openpyxl share no base class.
        raise UnreadableTable(CORRUPT) from error
    return [_table(rows, is_header, name=sheet.title, hidden=sheet.sheet_state != "visible") for sheet, rows in sheets]


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        # zipfile never unpacks more than a part declares.
        unpacked = sum(part.file_size for part in archive.infolist())
    if "content.xml" in names:
        raise UnreadableTable(f"This is an OpenDocument file (.ods). {SAVE_AS}")
    if any(name.endswith((".iwa", "Index.zip")) for name in names):
        raise UnreadableTable("This is a Numbers file. Export it to Excel or CSV, and try again.")
    if unpacked > MAX_UNPACKED_BYTES:
        raise UnreadableTable(f"The file unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Split it into several.")


def _texts(sheet: Any) -> Iterator[list[str]]:
    # Some programs declare a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        yield ["" if cell.value is None else shown(cell.value, cell.number_format) for cell in row]
