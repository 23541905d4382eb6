import io

import openpyxl
from django.urls import reverse

from activities import grading
from activities.publishing import publish
from reports.live import grid
from reports.tests.test_exports import read_csv
from reports.tests.test_views import text_of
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

    client.force_login(teacher)
    [line] = read_csv(text_of(client, "report-csv").encode())
    assert (line["Provisional grades"], line["Attempts"]) == ("1", "1")
    sheet = openpyxl.load_workbook(io.BytesIO(client.get(reverse("report-xlsx")).content)).active
    assert dict(zip(*sheet.values, strict=True))["Provisional grades"] == 1
    assert "1 provisional grade" in client.get(reverse("report")).text
    assert '"marks": "u-"' in grid.current(assignment, 1).body

    overriding.decide(teacher, more, "correct")
    assert '"marks": "r-"' in grid.current(assignment, 1).body
    assert rows_of([assignment])[0].result.provisional == 0
