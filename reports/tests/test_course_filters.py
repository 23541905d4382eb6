import io
from datetime import UTC, datetime

import pytest
from django.urls import reverse
from openpyxl import load_workbook

from people.models import User
from reports.tests.test_exports import read_csv
from reports.tests.test_views import text_of
from rooms.models import Answer, Run
from rooms.tests.conftest import model  # noqa: F401
from rooms.tests.coursework import Lessons


@pytest.fixture
def lessons(school, client, model):  # noqa: F811
    """One student has finished the course, and one has not begun."""
    lessons = Lessons(school.teacher)
    player = lessons.player()
    player.says(*["yes"] * 8)
    User.objects.filter(pk=player.user.pk).update(name="=Finisher")
    lessons.enrol(User.objects.create(username="absent", name="Absentee"))
    client.force_login(school.teacher)
    return lessons


def rows(client, sheet, **query):
    return read_csv(text_of(client, f"{sheet}-csv", **query).encode())


def test_the_course_filter_leaves_out_other_work(lessons, school, client):
    school.play(school.join(school.link(), "Outsider"), ("a", 1))
    for name in ("report", "report-csv"):
        assert "Outsider" in text_of(client, name)
        text = text_of(client, name, course=lessons.course.slug)
        assert ("Finisher" in text, "Outsider" in text) == (True, False)
    for sheet in ("report", "courses", "skills", "gradebook", "answers"):
        assert rows(client, sheet, course=lessons.course.slug)
        assert not rows(client, sheet, course="another")


def test_dates_are_whole_days_in_the_sites_time_zone(lessons, client, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    moment = datetime(2026, 3, 1, 20, tzinfo=UTC)  # 2 March in Tokyo
    Run.objects.update(ended=moment)
    lessons.course.completions.update(completed=moment)
    for name in ("report", "report-csv", "course-report", "courses-csv"):
        text = text_of(client, name, since="2026-03-02", until="2026-03-02")
        assert ("Finisher" in text, "Absentee" in text) == (True, False), name
        assert "Finisher" not in text_of(client, name, until="2026-03-01")
        assert "Finisher" not in text_of(client, name, since="2026-03-03")
    assert client.get(reverse("courses-csv"), {"since": "2026-03-02", "until": "2026-03-01"}).status_code == 400


def test_each_workbook_holds_what_its_csv_does(lessons, client):
    for sheet in ("courses", "skills", "gradebook", "answers"):
        page = load_workbook(io.BytesIO(client.get(reverse(f"{sheet}-xlsx")).content)).active
        headings, *lines = page.values
        expected = rows(client, sheet)
        assert lines and list(headings) == list(expected[0])
        assert not any(cell.data_type == "f" for line in page for cell in line)
        for line, row in zip(lines, expected, strict=True):
            for value, text in zip(line, row.values(), strict=True):
                if isinstance(value, datetime):
                    assert text.startswith(f"{value:%Y-%m-%d %H:%M}")
                elif isinstance(value, int | float):
                    assert value == float(text)
                else:
                    assert (value or "").removeprefix("'") == text.removeprefix("'")


def test_the_page_and_the_file_agree_on_a_pass_that_rests_on_a_provisional_grade(lessons, client):
    def verdicts():
        query = {"activity": "halves", "learner": "Finisher"}
        shown = ">Passed</span>" in text_of(client, "report", **query)
        link = lessons.assignment()
        assert (">Passed</span>" in client.get(reverse("assignment", args=[link.code])).text) == shown
        return shown, rows(client, "report", **query)[0]["Passed"]

    assert "No pass mark" in text_of(client, "report")
    lessons.offering.assignments.update(pass_mark=100)
    assert "No pass mark" not in text_of(client, "report")
    assert verdicts() == (True, "yes")
    Answer.objects.filter(pk=Answer.objects.first().pk).update(provisional=True)
    assert verdicts() == (False, "")


def test_a_class_lists_lessons_in_their_courses_order(lessons, client):
    parts = list(lessons.offering.course.parts.all())
    for order in (parts, parts[::-1]):
        for position, part in enumerate(order):
            part.position = position
            part.save()
        page = client.get(reverse("class", args=[lessons.offering.school_class_id])).text
        places = [page.index(lessons.offering.assignments.get(activity=part.activity).code) for part in order]
        assert len(places) > 1 and places == sorted(places)
