"""Any table as an Excel file.

XlsxWriter makes the workbook and its headings. The rows below are written here, in the same form, and put in their
place afterwards, because the library takes several seconds over each million cells.
"""

import io
import re
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from reports.tables import Cell, Table, written

ROWS_A_SHEET = 1_048_575  # Excel's limit, less the headings.
LONGEST_CELL = 32_767
DAY_ZERO = datetime(1899, 12, 30)
DATE_STYLE = 2  # Styles are numbered as they are first used, and the headings' comes before it.
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def xlsx_bytes(table: Table) -> bytes:
    from xlsxwriter import Workbook

    frame, bodies = io.BytesIO(), dict[str, IO[bytes]]()
    lines = written(table, str.strip, lambda moment: moment.replace(tzinfo=None, microsecond=0))
    with ExitStack() as stack:
        with Workbook(frame, {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}) as book:
            rows = ROWS_A_SHEET
            while rows == ROWS_A_SHEET:
                body = bodies[f"xl/worksheets/sheet{len(bodies) + 1}.xml"] = stack.enter_context(TemporaryFile())
                rows = _write_rows(body, islice(lines, ROWS_A_SHEET), len(table.columns))
                _add_sheet(book, table, rows)
        return _filled(frame, bodies)


def _add_sheet(book: Any, table: Table, rows: int) -> None:
    sheet = book.add_worksheet(f"{table.name} {len(book.worksheets()) + 1}".removesuffix(" 1"))
    bold = book.add_format({"bold": True})
    for place, column in enumerate(table.columns):
        sheet.set_column(place, place, max(column.width, min(len(column.heading) + 4, 40), 12))
        # The library copies text that is wrapped in <r> tags into the file as markup.
        sheet.write_string(0, place, re.sub("^<r>", " <r>", column.heading.strip()), bold)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, rows, len(table.columns) - 1)
    if rows:  # This stands in for them, so that the sheet states its true size and has a style for dates.
        sheet.write_datetime(rows, 0, DAY_ZERO)


def _write_rows(file: IO[bytes], lines: Iterable[list[Cell]], width: int) -> int:
    from xlsxwriter.utility import xl_col_to_name

    starts, rest = [f'<c r="{xl_col_to_name(place)}' for place in range(width)], lru_cache(8192)(_rest_of_cell)
    count = 0
    for count, line in enumerate(lines, 1):
        row = str(count + 1)
        pairs = zip(starts, line, strict=True)
        cells = [f"{start}{row}{rest(cell)}" for start, cell in pairs if cell is not None and cell != ""]
        file.write(f'<row r="{row}">{"".join(cells)}</row>'.encode())
    return count


def _rest_of_cell(cell: str | float | datetime) -> str:
    """Text is always stored as text, so it can never be taken for a formula."""
    if isinstance(cell, str):
        words = re.sub("_x[0-9a-fA-F]{4}_", r"_x005F\g<0>", cell[:LONGEST_CELL])
        words = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", words)
        return f'" t="inlineStr"><is><t>{escape(words)}</t></is></c>'
    if isinstance(cell, datetime):
        return f'" s="{DATE_STYLE}"><v>{(cell - DAY_ZERO) / timedelta(days=1):.16G}</v></c>'
    return f'"><v>{cell:.16G}</v></c>'


def _filled(frame: IO[bytes], bodies: dict[str, IO[bytes]]) -> bytes:
    file = io.BytesIO()
    with ZipFile(frame) as parts, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as book:
        for name in parts.namelist():
            xml = parts.read(name)
            with book.open(name, "w") as part:
                if body := bodies.get(name):
                    part.write(b"".join(xml.partition(b"</row>")[:2]))
                    body.seek(0)
                    shutil.copyfileobj(body, part)
                    xml = xml[xml.index(b"</sheetData>") :]
                part.write(xml)
    return file.getvalue()
