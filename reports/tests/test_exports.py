import csv
import io
from datetime import datetime

import pytest
from django.core.management import CommandError, call_command
from openpyxl import load_workbook

from reports import tables, workbooks

HOSTILE = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", "{=1+1}"]


@pytest.fixture
def export(tmp_path):
    def export(name, *flags):
        call_command("completion_report", "--output", tmp_path / name, *flags)
        return tmp_path / name

    return export


def read_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_csv_on_standard_output(school, settings, capsysbinary):
    settings.TIME_ZONE = "Europe/Madrid"
    member = school.join(school.link(title='Ash, "lava"\nand rock'), "Zoë Muñoz 李")
    school.play(member, ("a", 1), ("b", 0), ("menu", 1), visited=["a", "b", "menu"])
    call_command("completion_report")
    data = capsysbinary.readouterr().out
    assert data.startswith(b"\xef\xbb\xbf")
    assert read_csv(data) == [
        {
            "Learner": "Zoë Muñoz 李",
            "Learner ID": str(member.user_id),
            "Activity": 'Ash, "lava"\nand rock',
            "Activity slug": "volcanoes",
            "Status": "completed",
            "Started (Europe/Madrid)": "2026-07-01 11:01:00",
            "Finished (Europe/Madrid)": "2026-07-01 11:02:00",
            "Questions answered": "3",
            "Attempts": "3",
            "Score (%)": "66.7",
            "Reached the end": "yes",
            "activity_completed": "no",
            "Runs": "1",
            "Run counted": "1",
            "Best score (%)": "66.7",
            "Note": "",
            "Class": "",
            "Number": "",
            "Assignment": "",
            "Due (Europe/Madrid)": "",
            "Pass mark (%)": "",
            "Passed": "",
            "Late": "no",
            "Overdue": "no",
            "Excused": "no",
            "Attendance": "",
            "Provisional grades": "0",
            "Course": "",
            "Mastered": "",
            "Skills mastered": "",
            "Skills being learnt": "",
            "Skills never asked": "",
            "Course completed (Europe/Madrid)": "",
            "Course version": "",
            "Certificate": "",
        }
    ]


def test_success_is_reported_apart_from_reaching_the_end(school, export):
    school.play(school.join(school.link(), "Al"), ("a", 1), status="playing", succeeded=True)
    [row] = read_csv(export("r.csv").read_bytes())
    assert (row["Reached the end"], row["activity_completed"]) == ("no", "yes")


@pytest.mark.parametrize("text", HOSTILE)
def test_names_and_titles_never_become_formulas(school, export, text):
    school.join(school.link(title=text), text)
    [row] = read_csv(export("r.csv").read_bytes())
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in row.values())
    name, _, title, *_ = load_workbook(export("r.xlsx")).active[2]
    assert [(cell.data_type, cell.value) for cell in (name, title)] == [("s", text.strip())] * 2


def test_a_workbook_has_real_dates_and_numbers(school, export):
    school.play(school.join(school.link(), "Al\x07"), ("a", 0), ("b", 0))
    row = dict(zip(*load_workbook(export("r.xlsx")).active.values, strict=True))
    assert row["Finished (UTC)"] == datetime(2026, 7, 1, 9, 2)
    assert (row["Score (%)"], row["Attempts"], row["Note"]) == (0, 2, None)


def test_long_reports_lose_no_rows(school, export, monkeypatch):
    monkeypatch.setattr(workbooks, "ROWS_A_SHEET", 2)
    monkeypatch.setattr(tables, "ROWS_A_CHUNK", 2)
    link = school.link()
    for name in "ABCDE":
        school.join(link, name)
    assert [row["Learner"] for row in read_csv(export("r.csv").read_bytes())] == list("ABCDE")
    sheets = load_workbook(export("r.xlsx"))
    assert [row[0] for sheet in sheets for row in list(sheet.values)[1:]] == list("ABCDE")


def test_one_activity(school, export):
    school.join(school.link("rivers"), "Al")
    school.join(school.link("volcanoes"), "Bo")
    assert [row["Learner"] for row in read_csv(export("r.csv", "--activity", "rivers").read_bytes())] == ["Al"]


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--activity", "no such activity: “x”"),
        ("--course", "no such course: “x”"),
        ("--class", "no such class: “x”"),
        ("--format", "csv or xlsx"),
        ("--sheet", "no such sheet: “x”"),
        ("--status", "no such status: “x”"),
        ("--roster", "no such roster column: “x”"),
        ("--since", "“x” is not a date"),
    ],
)
def test_a_bad_flag_leaves_an_earlier_file_alone(db, export, tmp_path, flag, message):
    (tmp_path / "r.csv").write_text("last term")
    with pytest.raises(CommandError, match=message):
        export("r.csv", flag, "x")
    assert (tmp_path / "r.csv").read_text() == "last term"


def test_a_missing_folder_is_named(db, export):
    with pytest.raises(CommandError, match=r"nowhere/r\.csv cannot be written"):
        export("nowhere/r.csv")
