import io
from datetime import UTC, datetime

from django.urls import reverse
from openpyxl import load_workbook

from mastery.scoring import run_score
from people.models import Enrolment, SchoolClass, User
from reports import views
from reports.tables import Table, plain, text, time
from reports.workbooks import LONGEST_CELL, xlsx_bytes
from rooms.models import Answer, Assignment
from rooms.results.rows import rows_of


def test_marks_come_back_exactly_and_in_order(school):
    link = school.link()
    given = [("b", None), ("b", 1 / 3), ("a", 0.1 + 0.2), ("b", 1), ("a", 0), ("menu", 1e-7)]
    run = school.play(member := school.join(link, "Al"), *given)
    school.answer(run, member, status="late")
    run.answers.filter(score__in=[0, 1 / 3]).update(provisional=True)
    [row] = rows_of([link])
    assert (list(row.result.graded), row.result.provisional) == (given, 2)
    assert row.result.score == run_score("ab", given)


def test_a_home_page_does_not_promise_a_pass_that_a_teacher_could_take_back(school, client):
    link = school.link()
    Assignment.objects.update(pass_mark=60)
    school.play(member := school.join(link, "Al"), ("a", 1), ("b", 1))
    client.force_login(member.user)
    assert ">Passed<" in client.get("/").text
    Answer.objects.filter(step__key="a").update(provisional=True)
    page = client.get("/").text
    assert ">Passed<" not in page and ">Passed for now<" in page
    Assignment.objects.update(pass_mark=50)
    assert ">Passed<" in client.get("/").text


def test_a_long_report_counts_only_the_pages_that_are_near(school, client, monkeypatch):
    monkeypatch.setattr(views, "ROWS_A_PAGE", 1)
    monkeypatch.setattr(views, "PAGES_AHEAD", 0)
    group = SchoolClass.objects.create(name="7A")
    group.teachers.add(school.teacher)
    Enrolment.objects.create(school_class=group, student=User.objects.create(username="Al"))
    links = [school.link(slug) for slug in "abcd"]
    Assignment.objects.update(school_class=group)
    school.join(links[0], "Leaver")
    client.force_login(school.teacher)
    seen = []
    for number in range(1, 6):
        page = client.get(reverse("report"), {"page": number})
        [shown] = page.context["groups"]
        seen.append((shown.activity.slug, shown.shown[0].learner, ">Next<" in page.text))
        assert (f"Page {number} of 5" in page.text) == (number >= 3)
    assert seen == [("a", "Al", True), ("a", "Leaver", True), ("b", "Al", True), ("c", "Al", True), ("d", "Al", False)]


def test_a_workbook_holds_any_text():
    words = ["<r><t>a</t></r> & b", "bell\x07\uffff", "_x0007_", "x" * 40_000]
    moment = datetime(2026, 7, 1, 9, 30, tzinfo=UTC)
    table = Table("T", [text("<r>W</r>"), time("When"), *plain("N")], [[each, moment, 0.5] for each in words])
    sheet = load_workbook(io.BytesIO(xlsx_bytes(table)), read_only=True).active
    assert sheet.calculate_dimension() == "A1:C5"
    # Excel turns these escapes back into the characters, and openpyxl leaves them.
    stored = [words[0], "bell_x0007__xFFFF_", "_x005F_x0007_", "x" * LONGEST_CELL]
    assert list(sheet.values)[1:] == [(each, moment.replace(tzinfo=None), 0.5) for each in stored]
