import pytest
from django.test import Client

from people.models import User
from rooms import assigning
from rooms.models import Membership, Picture, Room


def as_user(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def test_a_room_and_its_pictures_exist_only_for_members_and_its_teacher(first, teacher, colleague):
    stranger = User.objects.create(username="stranger")
    picture = Picture.objects.create(room=first.room, png=b"png")
    for url in (first.room.get_absolute_url(), picture.get_absolute_url()):
        statuses = [as_user(user).get(url).status_code for user in (first.user, teacher, colleague, stranger, None)]
        assert statuses == [200, 200, 404, 404, 404]


def test_a_teachers_pages_are_theirs_alone(first, assignment, teacher, colleague):
    activity = assignment.activity.get_absolute_url()
    for url in (activity, f"{activity}download/", f"{activity}revise/", f"/admin/assignment/{assignment.code}/"):
        statuses = [as_user(user).get(url).status_code for user in (teacher, colleague, first.user, None)]
        assert statuses == [200, 404, 404, 302]
    assert as_user(colleague).post(f"{activity}assign/", {"mode": "own"}).status_code == 404
    assert b"Volcanoes" not in as_user(colleague).get("/admin/").content
    assert as_user(colleague).get("/admin/rooms/answer/").status_code == 404


@pytest.mark.parametrize(("mode", "rooms"), [("own", 2), ("together", 1)])
def test_two_students_with_one_name_are_two_people(assignment, mode, rooms):
    link = assigning.assign(assignment.activity, assignment.teacher, mode).get_absolute_url()
    for _student in range(2):
        assert Client().post(link, {"name": "Same Name"}, follow=True).status_code == 200
    assert (Membership.objects.values("user").distinct().count(), Room.objects.count()) == (2, rooms)


def test_a_join_form_sent_twice_makes_one_guest(assignment):
    form = {"name": "Twice", "csrfmiddlewaretoken": "the same page"}
    assert len({Client().post(assignment.get_absolute_url(), form).url for _click in range(2)}) == 1
    assert Membership.objects.count() == 1


@pytest.mark.parametrize("name", ["", "  ", "\u200b", "x" * 81])
def test_a_name_is_needed(assignment, name):
    assert b"errorlist" in Client().post(assignment.get_absolute_url(), {"name": name}).content
    assert not Membership.objects.exists()


def test_a_code_can_be_typed_loosely(assignment):
    for typed in (f" {assignment.code.lower()} ", f"http://school.example{assignment.get_absolute_url()}"):
        assert Client().get("/", {"code": typed}).url == assignment.get_absolute_url()


def test_a_closed_link_lets_back_only_those_who_joined(first, assignment, teacher):
    as_user(teacher).post(f"/admin/assignment/{assignment.code}/", {"closed": "yes"})
    assert b"closed this link" in Client().post(assignment.get_absolute_url(), {"name": "Late"}).content
    assert as_user(first.user).post(assignment.get_absolute_url()).url == first.room.get_absolute_url()


def test_only_the_teacher_stops_or_restarts_a_shared_room(first, teacher):
    url = first.room.get_absolute_url()
    assert as_user(first.user).post(f"{url}stop/").status_code == 404
    as_user(teacher).post(f"{url}stop/")
    for _click in range(2):
        as_user(teacher).post(f"{url}again/")
    assert list(first.room.runs.order_by("pk").values_list("status", flat=True)) == ["cancelled", "playing"]


def test_without_a_sandbox_an_activity_with_scripts_cannot_be_started(assignment, teacher, monkeypatch):
    assignment.activity.versions.update(has_scripts=True)
    monkeypatch.setattr("codeexec.sandbox.problem", lambda: "Install bubblewrap.")
    assert b"Install bubblewrap." in as_user(teacher).get(assignment.activity.get_absolute_url()).content
    assert b"cannot be played" in Client().post(assignment.get_absolute_url(), {"name": "Keen"}).content
    assert not Room.objects.exists()
