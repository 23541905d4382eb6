import json

import psutil
import pytest
from redis import Redis
from websockets.exceptions import InvalidStatus

from opencompletion.datadir import socket_dir
from opencompletion.tests.stack import link_to
from rooms.tests.conftest import VOLCANOES
from rooms.tests.sockets import Browser


@pytest.fixture(scope="module")
def link(site):
    return link_to(site, VOLCANOES)


def test_thirty_answer_at_once_and_the_first_moves_the_room(site, site_model):
    together = link_to(site, VOLCANOES, "--together")
    class_ = [Browser(together, f"Student {number}") for number in range(30)]
    asked = len(site_model.calls("classify"))
    keys = [student.answer("Steam") for student in class_]  # It would be right at the next question too.
    outcomes = [student.outcome(key) for student, key in zip(class_, keys, strict=True)]
    assert sorted(outcomes) == ["done"] + ["late"] * 29
    assert len(site_model.calls("classify")) == asked + 1
    for student in class_:
        student.until(lambda student=student: len(student.messages) == 34)
        assert (student.run["step"], sorted(student.messages)) == ("inside:gas", list(range(1, 35)))


def test_only_a_member_on_our_own_page_gets_a_socket(link):
    member, outsider = Browser(link, "Member"), Browser(link, "Outsider")
    with pytest.raises(InvalidStatus):
        outsider.connect(member.room)
    with pytest.raises(InvalidStatus):
        member.connect(member.room, origin="http://elsewhere.example")


@pytest.mark.parametrize("nonsense", ["", "[]", "[" * 5000, '{"type": "sync", "after": -1}', '{"type": "room.event"}'])
def test_nonsense_is_refused_and_the_socket_lives(link, nonsense):
    student = Browser(link, "Garbled")
    student.socket.send(nonsense)
    while (event := json.loads(student.socket.recv(10)))["type"] == "update":
        pass
    assert event["type"] == "refused"
    assert student.outcome(student.answer("magma \ud800")) == "done"


def test_an_answer_outlives_a_killed_worker_and_a_wiped_redis(site, site_model, link):
    student = Browser(link, "Unlucky")
    asked = len(site_model.calls("classify"))
    with site_model.holding("classify"):
        key = student.answer("magma")
        site_model.wait_for(asked + 1, "classify")
        next(child for child in psutil.Process(site.process.pid).children() if "work" in child.cmdline()).kill()
        Redis(unix_socket_path=str(socket_dir(site.data_dir) / "redis.sock")).flushall()
    assert student.outcome(key) == "done"
    student.until(lambda: len(student.messages) == 5 and not student.messages[4]["pending"])
    assert student.run["revision"] == 2
