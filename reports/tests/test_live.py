from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from activities.publishing import publish
from people.models import Enrolment, SchoolClass, User
from reports.live import grid
from rooms import assigning
from rooms.live import controls
from rooms.models import Assignment
from rooms.tests.conftest import VOLCANOES, Student, model  # noqa: F401

pytestmark = pytest.mark.usefixtures("model")


@pytest.fixture
def own(teacher, client, monkeypatch):
    monkeypatch.setattr(grid, "FRESH_SECONDS", 0)
    monkeypatch.setattr(grid, "CLOCK_SECONDS", 10**9)
    client.force_login(teacher)
    return assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher)


def poll(client, assignment, stamp=""):
    return client.get(reverse("live", args=[assignment.code]), {"stamp": stamp})


def test_those_who_need_the_teacher_come_first(client, own, teacher):
    busy, idle, stuck, asking = (Student(own, name) for name in "ABCD")
    busy.play("lava #incorrect")
    poll(client, own)
    busy.play("magma")
    busy.send("Steam")
    for _ in range(2):
        stuck.play("lava #incorrect")
    earlier = timezone.now() - timedelta(minutes=5)
    idle.room.runs.update(moved=earlier)
    idle.room.memberships.update(joined=earlier)
    controls.set_help(asking.seat.membership, True)
    school_class = SchoolClass.objects.create(name="7B")
    school_class.teachers.add(teacher)
    Enrolment.objects.create(school_class=school_class, student=User.objects.create(username="E"))
    Assignment.objects.update(school_class=school_class)
    assert [(row["name"], row["state"], row["marks"]) for row in poll(client, own).json()["rows"]] == [
        ("D", "help", "--"),
        ("C", "stuck", "w-"),
        ("B", "idle", "--"),
        ("A", "working", "lm"),
        ("E", "absent", "--"),
    ]


def test_queries_do_not_grow_and_no_news_costs_less(client, own):
    counts = []
    poll(client, own)
    for more in (1, 5):
        for _ in range(more):
            Student(own, "Student").play("magma")
        with CaptureQueriesContext(connection) as queries:
            stamp = poll(client, own).json()["stamp"]
        counts.append(len(queries))
    with CaptureQueriesContext(connection) as queries:
        assert poll(client, own, stamp).status_code == 204
    assert len(queries) < counts[0] == counts[1]


def test_moving_on_takes_only_those_still_on_the_step(client, own):
    one, two, ahead = (Student(own, name) for name in "ABC")
    ahead.play("magma")
    address, step = reverse("live-move-on", args=[own.code]), {"step": one.run.at_step.identity}
    assert [client.post(address, step | {"student": one.user.pk}).status_code for _ in range(2)] == [200, 409]
    assert two.run.state.step == "inside:rock"
    assert client.post(address, step).json() == {"notice": "Moved 1 room on."}
    assert {student.run.state.step for student in (one, two, ahead)} == {"inside:gas"}


def test_a_message_reaches_every_room_unless_it_is_empty_or_from_another_teacher(client, own, colleague):
    students, address = [Student(own, name) for name in "AB"], reverse("live-message", args=[own.code])
    assert [client.post(address, {"text": text}).status_code for text in (" ", "x" * 2001, "Hi")] == [400, 400, 200]
    client.force_login(colleague)
    assert client.post(address, {"text": "Mine"}).status_code == poll(client, own).status_code == 404
    assert [student.room.messages.get(kind="announcement").text for student in students] == ["Hi", "Hi"]
