import csv
import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from people import tables
from people.tables import Row, UnreadableTable, read_tables


def is_header(cells):
    return "Name" in cells and "Class" in cells


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    rows=st.lists(st.lists(st.text('aé€ ,;\t|"\n', max_size=8).map(lambda s: f"x{s}x"), min_size=2, max_size=2)),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    stated=st.booleans(),
)
def test_rows_read_the_same_however_they_were_saved(rows, separator, encoding, line_end, stated):
    file = io.StringIO()
    file.write(f"sep={separator}{line_end}" * stated)
    writer = csv.writer(file, delimiter=separator, lineterminator=line_end)
    writer.writerows([["Autumn, spring; summer"], ["", ""], ["Name", "Class"], [], *rows])
    [table] = read_tables(file.getvalue().encode(encoding), is_header)
    assert table.above == [Row(1, ["Autumn, spring; summer"])]
    assert table.header == Row(3, ["Name", "Class"])
    assert table.rows == [Row(number, cells) for number, cells in enumerate(rows, 5)]


def test_the_encoding_is_named_and_can_be_chosen():
    data = "Name;Class\rЯна;7\r".encode("cp1251")
    assert read_tables(data, is_header)[0].encoding == "cp1252"
    [table] = read_tables(data, is_header, "windows-1251")
    assert (table.encoding, table.rows) == ("cp1251", [Row(2, ["Яна", "7"])])


def test_without_a_header_every_row_is_kept():
    [table] = read_tables(b"a;b, c\nd;e\n", is_header)
    assert (table.header, table.rows) == (None, [Row(1, ["a", "b, c"]), Row(2, ["d", "e"])])


def test_each_sheet_that_holds_anything_is_a_table():
    book = workbook(One=[["Title"], [], ["Name", "Class"], ["a", 7]], Empty=[], Notes=[["b"]])
    book["Notes"].sheet_state = "hidden"
    one, notes = read_tables(saved(book), is_header)
    assert (one.name, one.header.number, one.rows, one.hidden) == ("One", 3, [Row(4, ["a", "7"])], False)
    assert (notes.name, notes.header, notes.hidden) == ("Notes", None, True)


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (7.0, "General", "7"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (42, "00000", "00042"),
        (2.5, "0", "3"),
        (2.5, "0.0#", "2.5"),
        (0.125, "0.0%", "12.5%"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (3, "[$£-809]#,##0.00", "£3.00"),
        (3, '0" cm"', "3 cm"),
        (1.75, "# ?/?", "1 3/4"),
        (12300, "0.00E+00", "1.23E+04"),
        (True, "General", "TRUE"),
        (date(1969, 7, 20), "dd/mm/yyyy", "20/07/1969"),
        (date(1969, 7, 20), "d mmmm yyyy", "20 July 1969"),
        (date(1969, 7, 20), "mm-dd-yy", "1969-07-20"),
        (datetime(1969, 7, 20, 20, 17), "yyyy-mm-dd hh:mm", "1969-07-20 20:17"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, style, text):
    book = workbook(One=[[value]])
    book["One"]["A1"].number_format = style
    assert read_tables(saved(book), is_header)[0].rows == [Row(1, [text])]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b",,\n\n", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"\.xls\)"),
        (zipped({"content.xml": ""}), r"\.ods"),
        (zipped({"Index/Document.iwa": ""}), "Numbers"),
        (zipped({"word/document.xml": ""}), "not a spreadsheet"),
        (saved(workbook(One=[["a"]]))[:900], "damaged"),
        (b"\x89PNG\x81\x8d\x00", "not text"),
        (b'Name,Class\na,1\n"b,2\nc,3\n', "Row 3 .* quotation mark"),
        (b"a" * (tables.MAX_BYTES + 1), "larger than 5 MB"),
        (zipped({"xl/sharedStrings.xml": b" " * (tables.MAX_UNPACKED_BYTES + 1)}), "unpacks to more than 20 MB"),
        (b"a\n" * (tables.MAX_ROWS + 1), "more than 20,000 rows"),
        (b"a," * 201, "more than 200 columns"),
        ((b"," * 9999 + b"\n") * 201, "2,000,000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(UnreadableTable, match=cause):
        read_tables(data, is_header)
