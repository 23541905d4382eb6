import io

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from openpyxl import load_workbook

from people.models import Role, User
from reports import views

PAGES = ["report", "report-csv", "report-xlsx"]


def text_of(client, name, **query):
    response = client.get(reverse(name), query)
    assert response.status_code == 200
    if name == "report-xlsx":
        return str(list(load_workbook(io.BytesIO(response.content)).active.values))
    if name in ("report", "course-report"):
        return response.text

    async def gather():
        return b"".join([chunk async for chunk in response.streaming_content]).decode()

    return async_to_sync(gather)()


@pytest.mark.parametrize("name", PAGES)
def test_a_teacher_sees_only_those_who_used_their_links(school, client, name):
    colleague = User.objects.create(username="colleague", role=Role.TEACHER)
    shared_pupil = school.join(school.link(), "Pupil One").user
    school.play(school.join(school.link(teacher=colleague), shared_pupil), ("a", 0.246), ("b", 0))
    school.join(school.link(teacher=colleague), "Pupil Two")
    school.join(school.link("glaciers", teacher=colleague), "Pupil Two")

    client.force_login(school.teacher)
    text = text_of(client, name)
    assert [word in text for word in ("Pupil One", "Pupil Two", "Glaciers", "12.3")] == [True, False, False, False]
    assert "Pupil" not in text_of(client, name, activity="glaciers")

    client.force_login(User.objects.create(username="head", role=Role.ADMINISTRATOR))
    text = text_of(client, name)
    assert all(word in text for word in ("Pupil One", "Pupil Two", "Glaciers", "12.3"))
    assert "Pupil One" not in text_of(client, name, activity="glaciers")


@pytest.mark.parametrize("name", PAGES)
def test_students_and_strangers_are_kept_out(school, client, name):
    assert client.get(reverse(name)).status_code == 302
    client.force_login(school.join(school.link(), "Al").user)
    assert client.get(reverse(name)).status_code == 404


@pytest.mark.parametrize("query", [{}, {"activity": "nothing\0\n", "page": "x"}])
def test_an_empty_report_says_so(school, client, query):
    client.force_login(school.teacher)
    assert "No results yet" in text_of(client, "report", **query)
    assert text_of(client, "report-csv", **query).count("\n") == 1


def test_names_stay_text(school, client):
    school.join(school.link(title="<i>Ash</i>"), "<b>Al</b>")
    client.force_login(school.teacher)
    text = text_of(client, "report")
    assert "&lt;b&gt;Al" in text
    assert "<b>Al" not in text
    assert "<i>Ash" not in text


def test_pages_run_across_activities_and_summaries_cover_all_rows(school, client, monkeypatch):
    monkeypatch.setattr(views, "ROWS_A_PAGE", 2)
    for slug, names in {"ash": "ABC", "empty": "", "ice": "DE"}.items():
        link = school.link(slug)
        for name in names:
            school.play(school.join(link, name), ("a", 1), ("b", float(name == "A")))
    client.force_login(school.teacher)
    pages = [client.get(reverse("report"), {"page": number}).context["groups"] for number in (1, 2, 3)]
    assert [["".join(row.learner for row in group.shown) for group in page] for page in pages] == [
        ["AB"],
        ["C", "D"],
        ["E"],
    ]
    ash = pages[1][0]
    assert ash.bar.shares()[0] == ("completed", 3, 0, "completed")
    assert ash.mean_percent == 66.7


def test_the_number_of_queries_does_not_grow(school, client):
    def queries():
        with CaptureQueriesContext(connection) as made:
            text_of(client, "report")
        return len(made)

    client.force_login(school.teacher)
    school.play(school.join(school.link(), "Al"), ("a", 1))
    few = queries()
    for number in range(12):
        school.play(school.join(school.link(f"topic-{number % 4}"), f"Pupil {number}"), ("a", 1), ("b", 0))
    assert queries() == few
