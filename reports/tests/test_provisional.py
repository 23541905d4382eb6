import csv
import io

import openpyxl
from django.urls import reverse

from activities import grading
from activities.publishing import publish
from reports import exports
from reports.live import grid
from rooms import assigning
from rooms.results.rows import rows_of
from rooms.review import overriding
from rooms.tests.conftest import VOLCANOES, Student


def test_a_provisional_grade_shows_everywhere_until_a_teacher_decides(teacher, client, monkeypatch):
    monkeypatch.setattr(grid, "FRESH_SECONDS", 0)
    monkeypatch.setattr(grading, "grade", lambda *_args: grading.Grade("incorrect", {}, "model", sure=False))
    assignment = assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher, "own")
    student = Student(assignment, "Student")
    student.play("hot stuff")
    more = student.play("very hot")

    rows = rows_of([assignment])
    [line] = csv.DictReader(io.StringIO(b"".join(exports.csv_chunks(rows)).decode("utf-8-sig")))
    assert (line["Provisional grades"], line["Attempts"]) == ("1", "1")
    sheet = openpyxl.load_workbook(io.BytesIO(exports.xlsx_bytes(rows))).active
    assert dict(zip(*sheet.values, strict=True))["Provisional grades"] == 1
    client.force_login(teacher)
    assert "1 provisional grade" in client.get(reverse("report")).text
    assert '"marks": "u-"' in grid.current(assignment, 1).body

    overriding.decide(teacher, more, "correct")
    assert '"marks": "r-"' in grid.current(assignment, 1).body
    assert rows_of([assignment])[0].result.provisional == 0
