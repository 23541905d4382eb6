import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.http import Http404
from django.test import Client
from django.test.utils import CaptureQueriesContext

from people.models import Enrolment, SchoolClass, SiteSettings, User
from rooms import events, posting
from rooms.access import Refused, Seat
from rooms.models import Membership, Message, Room
from rooms.talking import making, members, reading, titles


@pytest.fixture
def year(teacher):
    year = SchoolClass.objects.create(name="Year 8")
    year.teachers.add(teacher)
    return year


def student_in(school_class, name):
    student = User.objects.create(username=name, name=name)
    Enrolment.objects.create(school_class=school_class, student=student)
    return student


@pytest.fixture
def pupil(year):
    return student_in(year, "Pupil")


@pytest.fixture
def outsider(db):
    return student_in(SchoolClass.objects.create(name="Year 9"), "Outsider")


@pytest.fixture
def room(teacher, year):
    return making.make(teacher, "Rocks", school_class=year)


def visit(user):
    client = Client()
    client.force_login(user)
    return client


def allow(**switches):
    SiteSettings.objects.update_or_create(pk=1, defaults=switches)


def sits(user, room):
    try:
        return Seat(user, room.pk)
    except Http404:
        return None


def say(room, author, text, **fields):
    posting.say(room.pk, Message(kind="chat", author=author, text=text, html=text, **fields))


def test_an_invitation_lets_in_only_those_invited(teacher, year, room, pupil, outsider):
    url, owner = room.get_absolute_url(), visit(teacher)
    assert visit(pupil).post(url + "join/").status_code == 404
    owner.post(url + "invite/", {"people": [outsider.pk]})
    assert not room.invitations.exists()
    owner.post(url + "invite/", {"classes": [year.pk]})
    assert "Pupil" in owner.get(url + "about/").text
    assert "Rocks" in visit(pupil).get("/rooms/").text
    assert not sits(pupil, room)
    assert "The teacher, teacher, can read" in visit(pupil).post(url + "join/", follow=True).text
    for change in ("about/", "invite/", "link/", "archive/"):
        assert visit(pupil).post(url + change).status_code == 404
    visit(pupil).post(url + "leave/")
    assert not sits(pupil, room)
    assert visit(pupil).post(url + "join/").status_code == 404


def test_a_link_is_for_the_class_and_can_be_revoked(teacher, room, pupil, outsider):
    members.set_link(Seat(teacher, room.pk), True)
    room.refresh_from_db()
    link = f"{room.get_absolute_url()}invitation/{room.link_key}/"
    assert visit(outsider).post(link).status_code == 404
    visit(pupil).post(link)
    room.memberships.filter(user=pupil).update(muted=True)
    members.leave(Seat(pupil, room.pk))
    visit(pupil).post(link)
    assert Seat(pupil, room.pk).membership.muted
    room.memberships.filter(user=pupil).update(removed=True)
    assert visit(pupil).post(link).status_code == 404
    room.memberships.filter(user=pupil).delete()
    visit(teacher).post(room.get_absolute_url() + "link/", {"off": ""})
    assert visit(pupil).post(link).status_code == 404


def test_public_rooms_are_open_only_while_allowed(teacher, year, outsider):
    with pytest.raises(Refused):
        making.make(teacher, public=True)
    allow(public_rooms=True)
    room = making.make(teacher, public=True, school_class=year)
    assert not sits(User.objects.create(username="guest", is_guest=True), room)
    assert Seat(outsider, room.pk).why_no_chatting()
    visit(outsider).post(room.get_absolute_url() + "join/")
    assert not Seat(outsider, room.pk).why_no_chatting()
    allow(public_rooms=False)
    assert not sits(outsider, room)


def test_students_rooms_have_a_teacher_and_close_when_turned_off(teacher, colleague, year, pupil):
    assert visit(pupil).get("/rooms/new/").status_code == 404
    allow(student_rooms=True)
    visit(pupil).post("/rooms/new/", {"school_class": year.pk, "public": "on", "model_chat": "on"})
    room = Room.objects.get()
    assert (room.teacher, room.public, room.model_chat) == (teacher, False, False)
    assert Seat(pupil, room.pk).manages
    assert not sits(colleague, room)
    allow(student_rooms=False)
    assert not sits(pupil, room)
    assert sits(teacher, room)


def test_an_archived_room_is_read_only(teacher, room):
    visit(teacher).post(room.get_absolute_url() + "archive/")
    assert Seat(teacher, room.pk).why_no_chatting()
    assert "Rocks" not in visit(teacher).get("/rooms/").text
    assert "Rocks" in visit(teacher).get("/rooms/?show=archived").text
    visit(teacher).post(room.get_absolute_url() + "archive/", {"reopen": ""})
    assert not Seat(teacher, room.pk).why_no_chatting()


def test_search_downloads_and_forks_hold_only_what_may_be_seen(teacher, year, room, pupil, outsider):
    allow(student_rooms=True)
    Membership.objects.create(room=room, user=pupil)
    say(room, teacher, "Ígnea <b>shared")
    say(room, teacher, "ígnea SECRET", hidden=True)
    say(room, teacher, "ígnea SECRET", audience=student_in(year, "Other"))
    say(room, teacher, "ígnea mine", audience=pupil)
    client, url = visit(pupil), room.get_absolute_url()
    fork = client.post(url + "fork/", {"school_class": year.pk}).url
    for address in ("/rooms/?q=ÍGNEA", url + "download.md", url + "download.json", fork, fork + "download.json"):
        text = client.get(address).text
        assert ("shared" in text, " mine" in text, "SECRET" in text) == (True, True, False), address
    assert f"{url}?after=0#message-1" in client.get("/rooms/?q=shared").text
    assert [list(found) for found in reading.search(outsider, "r")] == [[], []]
    assert visit(outsider).get(url + "download.md").status_code == 404
    assert "SECRET" not in reading.as_json(Seat(teacher, reading.fork(Seat(teacher, room.pk)).pk))


def test_a_fork_of_an_assignment_has_no_other_students_work(model, year, first, second):
    allow(student_rooms=True)
    Enrolment.objects.create(school_class=year, student=first.user)
    first.play("my guess #incorrect")
    second.play("their magma")
    fork = reading.fork(first.seat, school_class=year)
    assert list(fork.messages.exclude(author=None).values_list("text", flat=True)) == ["my guess #incorrect"]
    assert first.room.messages.filter(kind="feedback").exists()
    assert not fork.messages.filter(kind="feedback").exists()


def test_the_model_titles_a_room_from_what_everyone_can_read(model, teacher, pupil):
    room = making.make(teacher)
    say(room, teacher, "SECRET", audience=pupil)
    say(room, teacher, "How is granite made?")
    model.script('Title: "Making granite".\nHope that helps')
    for _twice in range(2):
        titles.write_first(room.messages.latest("seq").pk)
    assert Room.objects.get().title == "Making granite"
    (call,) = model.calls()
    assert "granite" in call.prompt
    assert "SECRET" not in call.prompt


def test_sockets_hear_of_a_sign_out_only_once_the_session_has_gone(pupil, monkeypatch):
    client, heard = visit(pupil), []
    monkeypatch.setattr(events, "recheck", lambda to: heard.append((to, Session.objects.count())))
    client.post("/sign-out/")
    assert heard == [(events.person(pupil.pk), 0)]


@pytest.mark.parametrize("address", ["/rooms/", "/rooms/?q=rocks"])
def test_queries_do_not_grow_with_rooms(teacher, year, address):
    client, counts = visit(teacher), []
    for more in (1, 5):
        for _room in range(more):
            say(making.make(teacher, "Rocks", school_class=year), teacher, "rocks")
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
        counts.append(len(queries))
    assert counts[1] <= counts[0]
