import io
import json
import socket
import threading
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import Http404
from django.urls import reverse
from PIL import Image

from activities.llm import chatting, endpoints, stopping
from bench.mock_model import MockModel, Reply, default_reply, picture
from people.models import Enrolment, SchoolClass, User
from rooms import posting, screen, sweeper
from rooms.access import Refused, Seat
from rooms.chat import commands, job, replying, saying, waiting
from rooms.models import Assignment, ChatPicture, Membership, Message, Room
from rooms.queues import CHAT

pytestmark = pytest.mark.django_db


class Drafts(dict):
    def set(self, key, value, ex):
        self[key] = value


@pytest.fixture(autouse=True)
def _no_other_threads(monkeypatch):
    """Another thread could not see this test's rows."""
    drafts = Drafts()
    monkeypatch.setattr(replying, "redis", lambda: drafts)
    monkeypatch.setattr(job, "SECONDS_BETWEEN_LOOKS", 600)
    monkeypatch.setattr("rooms.events.publish", lambda *args: None)


@pytest.fixture
def allowed(assignment, model):
    Assignment.objects.update(model_chat=True)


def say(seat, text, to=""):
    key = uuid.uuid4()
    saying.send(seat, key, text, to)
    return Message.objects.get(key=key)


def ask(seat, text, to="MODEL_1"):
    return written(say(seat, text, to))


def written(message):
    job.fill(message.reply.pk)
    return Message.objects.get(replies_to=message)


def upload(client, student, data):
    client.force_login(student.user)
    fields = {"key": uuid.uuid4(), "text": "What is it?", "to": "MODEL_1", "picture": SimpleUploadedFile("a.png", data)}
    return client.post(reverse("send-chat-picture", args=[student.room.pk]), fields)


def test_chat_is_saved_once_and_is_never_graded_or_assessed(model, first):
    key, before = uuid.uuid4(), first.run.state_json
    for _ in range(2):
        saying.send(first.seat, key, "hi there, walrus")
    assert Message.objects.filter(kind="chat").count() == 1
    assert first.run.state_json == before
    first.play("magma")
    first.play("Steam")
    assert model.calls("rubric")
    assert not any("walrus" in call.prompt for call in model.calls())


@pytest.mark.parametrize("text", ["", " \0 ", "a" * 4001], ids=["empty", "blank", "long"])
def test_bad_text_is_refused(first, text):
    with pytest.raises(Refused):
        say(first.seat, text)


def test_a_muted_student_cannot_chat_or_edit(first):
    message = say(first.seat, "hi")
    Membership.objects.update(muted=True)
    seat = Seat(first.user, first.room.pk)
    for attempt in (lambda: say(seat, "hi"), lambda: saying.edit(seat, message.seq, "ho")):
        with pytest.raises(Refused, match="turned chat off"):
            attempt()


def test_only_teachers_talk_to_a_model_until_they_allow_it(model, first, teacher, client):
    assert screen.show_seat(first.seat)["models"] == []
    with pytest.raises(Refused, match="has not turned on"):
        say(first.seat, "hi", "MODEL_1")
    assert "has not turned on" in upload(client, first, picture()).json()["reason"]
    assert ask(Seat(teacher, first.room.pk), "hi").text


def test_the_model_reads_open_chat_alone_with_no_names(allowed, model, first, second):
    first.play("lava #incorrect")
    say(second.seat, "Hello all")
    hidden = say(second.seat, "rude", "MODEL_1")
    model.script("You said rude", purpose="chat")
    written(hidden)
    posting.amend(hidden, hidden=True)
    saying.delete(second.seat, say(second.seat, "regretted").seq)
    posting.say(first.room.pk, Message(kind="chat", text="private", author=second.user, audience=second.user))
    ask(first.seat, "Why?")
    system, user = model.calls("chat")[-1].body["messages"]
    assert user["content"] == "Person 1: Hello all\n\nPerson 2: Why?"
    assert "SECRET" not in system["content"]


def test_the_chosen_model_replies(allowed, model, first, settings):
    with MockModel() as other:
        settings.MODELS = model.settings | {"MODEL_2": {"url": other.url, "key": "", "name": "other"}}
        other.script("From the other", purpose="chat")
        reply = ask(first.seat, "hi", "MODEL_2")
    assert (reply.label, reply.text, model.calls()) == ("other", "From the other", [])


def test_history_shrinks_until_the_server_takes_it(allowed, model, first, settings):
    settings.MODEL_CONTEXT_TOKENS = 4000
    for number in range(20):
        say(first.seat, f"{number} " + "word " * 200)
    model.respond = lambda call: Reply("context length exceeded", status=400) if len(call.prompt) > 4000 else "Fine"
    assert ask(first.seat, "The last").text == "Fine"
    calls = model.calls("chat")
    assert 4000 < len(calls[0].prompt) < 4000 * 3
    assert "19 word" in calls[-1].prompt
    assert calls[-1].prompt.endswith("The last")


def test_stopping_keeps_the_draft_and_is_for_the_asker_or_a_teacher(allowed, model, first, second):
    message = say(first.seat, "hi", "MODEL_1")
    with pytest.raises(Refused, match="still replying"):
        say(first.seat, "again", "MODEL_1")
    replying.keep_draft(message.reply, "So far")
    with pytest.raises(Refused):
        replying.stop(second.seat, message.reply.seq)
    commands.obey(first.seat, "/cancel")
    reply = written(message)
    assert (reply.text, reply.outcome, reply.task, model.calls()) == ("So far", "stopped", None, [])


def test_a_silent_server_is_hung_up_on(model):
    stop = stopping.Stop()
    with socket.create_server(("127.0.0.1", 0)) as server:
        endpoint = endpoints.Endpoint("MODEL_1", "m", f"http://127.0.0.1:{server.getsockname()[1]}/v1")
        hung_up = threading.Event()

        def listen():
            with server.accept()[0] as connection:
                connection.recv(1)
                stop.pull()
                while connection.recv(4096):
                    pass
                hung_up.set()

        threading.Thread(target=listen, daemon=True).start()
        with pytest.raises(stopping.Stopped), stop.applied():
            chatting.reply(endpoint, [chatting.Line("Person 1", "hi")], print)
        assert hung_up.wait(10)


def test_the_sweeper_finds_an_unwritten_reply(allowed, first, monkeypatch):
    reply = say(first.seat, "hi", "MODEL_1").reply
    monkeypatch.setattr(sweeper, "GRACE", -sweeper.GRACE)
    assert {found: rows for found, rows in sweeper._unfinished().items() if rows} == {CHAT: [reply.pk]}


def test_only_ones_own_chat_can_be_changed(model, first, second):
    message, answer = say(first.seat, "helo"), first.play("magma")
    saying.edit(first.seat, message.seq, "hello <script>")
    message.refresh_from_db()
    assert "hello &lt;script" in screen.show_message(message)["html"]
    for change in (lambda seat, seq: saying.edit(seat, seq, "x"), saying.delete):
        with pytest.raises(Http404):
            change(second.seat, message.seq)
        with pytest.raises(Refused, match="An answer stays"):
            change(first.seat, answer.message.seq)
    saying.delete(first.seat, message.seq)
    assert "hello" not in json.dumps(screen.catch_up(second.seat, 0))


def test_a_picture_is_redrawn_shown_to_the_model_and_kept_to_the_room(allowed, model, first, client, colleague):
    assert upload(client, first, picture() + b"TRAILER").status_code == 200
    message = Message.objects.get(kind="chat")
    written(message)
    (seen,) = model.calls("chat")[0].pictures
    assert Image.open(io.BytesIO(seen)).format == "JPEG"
    assert b"TRAILER" not in seen
    address = reverse("chat-picture", args=[first.room.pk, message.seq])
    assert client.get(address).content == seen
    client.force_login(colleague)
    assert client.get(address).status_code == 404
    client.force_login(first.user)
    posting.amend(message, hidden=True)
    assert client.get(address).status_code == 404


@pytest.mark.parametrize("data", [b"", b"<svg/>", picture()[:200], bytes(11 * 2**20)], ids=list("abcd"))
def test_a_bad_picture_is_refused(allowed, first, client, data):
    assert "That picture" in upload(client, first, data).json()["reason"]
    assert not ChatPicture.objects.exists()


def test_a_model_without_eyes_says_so_and_still_chats(allowed, model, first, client):
    model.respond = lambda call: Reply("no images", status=400) if call.pictures else default_reply(call)
    upload(client, first, picture())
    assert written(Message.objects.get(kind="chat")).outcome == "cannot_see"
    assert ask(first.seat, "Words, then").text


def test_drawing_fetches_only_from_the_endpoint(allowed, model, first, settings):
    with pytest.raises(Refused, match="cannot draw"):
        say(first.seat, "A cat", "MODEL_1:draw")
    settings.IMAGE_MODELS = {"MODEL_1": "painter"}
    with MockModel() as elsewhere:
        links = [Reply(raw=json.dumps({"data": [{"url": f"{at.url}/a.png"}]}).encode()) for at in (model, elsewhere)]
        model.script(*links, links[0], Reply(status=404), purpose="draw")
        moved = Reply(status=302, headers={"Location": f"{elsewhere.url}/a.png"})
        model.script(Reply(raw=picture()), moved, purpose="download")
        replies = [ask(first.seat, "A cat", "MODEL_1:draw") for _ in range(5)]
        assert not elsewhere.connections
    assert [reply.outcome for reply in replies] == ["", "cannot_draw", "failed", "cannot_draw", ""]
    assert ChatPicture.objects.count() == 2


def test_commands_in_an_assignment(model, first, teacher):
    first.play("magma")
    assert "Volcanoes" in commands.obey(first.seat, "/Activity  INFO")
    assert "metadata" not in commands.obey(first.seat, "/help")
    for text in ("/activity metadata", "/activity cancel", "/activity volcanoes", "/title new", "/cancel", "/other"):
        with pytest.raises(Refused):
            commands.obey(first.seat, text)
    seat = Seat(teacher, first.room.pk)
    assert "SECRET VALUE" in commands.obey(seat, "/activity metadata")
    with pytest.raises(Refused, match="belongs to an assignment"):
        commands.obey(seat, "/activity volcanoes")
    commands.obey(seat, "/activity cancel")
    assert first.run.status == "cancelled"


def test_in_a_room_for_talking_only_a_teacher_starts_what_they_may_see(assignment, teacher, colleague):
    student = User.objects.create(username="student")
    room, theirs = Room.objects.create(teacher=teacher, maker=student), Room.objects.create(teacher=colleague)
    Membership.objects.create(room=room, user=student)
    Enrolment.objects.create(school_class=SchoolClass.objects.create(name="7B"), student=student)
    assert "Volcanoes" not in commands.obey(Seat(student, room.pk), "/activity volcanoes")
    assert "no published activity" in commands.obey(Seat(colleague, theirs.pk), "/activity volcanoes")
    assert not Room.objects.filter(runs__isnull=False).exists()
    commands.obey(Seat(teacher, room.pk), "/activity research/Volcanoes.yaml")
    assert room.runs.get().status == "playing"


def test_catching_up_takes_the_same_queries_however_much_was_said(allowed, first, django_assert_max_num_queries):
    for _ in range(12):
        ask(first.seat, "hi")
    with django_assert_max_num_queries(10):
        screen.catch_up(first.seat, 0)


def test_classes_take_turns_at_a_servers_places_for_chat(model, settings):
    settings.MODEL_CHATS_AT_ONCE = 1
    endpoint, served = endpoints.resolve(""), []

    def chat(class_id):
        with waiting.place_at(endpoint, Room(school_class_id=class_id)):
            served.append(class_id)

    threads = [threading.Thread(target=chat, args=[class_id], daemon=True) for class_id in (1, 1, 1, 2)]
    with waiting.place_at(endpoint, Room(school_class_id=1)):
        for ahead, thread in enumerate(threads):
            thread.start()
            while thread.is_alive() and len(waiting._doors[endpoint.url].gate.waiting()) == ahead:
                thread.join(0.01)
        assert served == []
    for thread in threads:
        thread.join(10)
    assert served == [1, 2, 1, 1]


def test_a_reply_that_breaks_is_noted_for_the_status_page(allowed, first, monkeypatch):
    noted = []
    monkeypatch.setattr(job, "note_failure", lambda function, row, error: noted.append((row, type(error))))
    monkeypatch.setattr(chatting, "reply", lambda *args: 1 / 0)
    reply = ask(first.seat, "hi")
    assert (reply.outcome, noted) == (Message.Outcome.FAILED, [(reply.pk, ZeroDivisionError)])
