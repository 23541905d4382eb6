import io
import json
import uuid
from dataclasses import replace

import pytest
import yaml
from django.core.management import CommandError, call_command
from django.test import Client

from activities import publishing as activities
from activities.llm import endpoints
from bench.mock_model import Reply
from mastery import publishing
from mastery.definition import ActivityEntry, Outline
from mastery.models import Evidence
from mastery.sources import storing
from mastery.sources.documents import Document, Excerpt
from mastery.tests.building import question
from people.models import User
from rooms import runs, screen
from rooms.access import Refused, Seat
from rooms.chat import job, replying, saying
from rooms.courses import practice
from rooms.models import Flag
from rooms.tests.coursework import Lessons, Player, assert_consistent, shown, state
from rooms.tutor import explaining
from rooms.tutor.greeting import greet
from rooms.tutor.situation import kind_of_error

PASSAGE = "Halves are two equal parts of one <b>whole</b>."
NOTES = Document("notes.pdf", 3, [Excerpt("notes.pdf", 3, "Halves", PASSAGE)])


@pytest.fixture(autouse=True)
def without_embeddings(monkeypatch):
    monkeypatch.setattr("activities.grading.embedding.encoder", lambda: None)


def tutored(teacher, course=None):
    lessons = Lessons(teacher, course)
    storing.add(lessons.course, NOTES)
    lessons.offering.tutor = True
    lessons.offering.save()
    return lessons


class Pupil(Player):
    def __init__(self, lessons):
        user = lessons.enrol()
        super().__init__(greet(lessons.offering, user), user)

    def begin(self, text):
        saying.send(self.seat, uuid.uuid4(), text, "tutor")
        return self.room.messages.filter(kind="reply").latest("seq")

    def asks(self, text):
        reply = self.begin(text)
        job.fill(reply.pk)
        reply.refresh_from_db()
        return reply


@pytest.fixture
def lessons(teacher, model):
    endpoint = endpoints.resolve("")
    endpoint.refused, endpoint.thinks_untagged = frozenset({"tools"}), False
    return tutored(teacher)


@pytest.fixture
def pupil(lessons):
    return Pupil(lessons)


def taught(model):
    return [call.prompt for call in model.calls() if "Passages:" in call.prompt]


def test_it_asks_then_tells_and_cites_only_what_it_was_given(pupil, model):
    model.script("See made-up.pdf, page 9. What do you think?", purpose="feedback")
    reply = pupil.asks("What are halves?")
    pupil.asks("Can you give me another example?")
    first, second = taught(model)
    assert PASSAGE in first and explaining.ASK in first and explaining.PLACES["unasked"] in first
    assert explaining.TELL in second and "What do you think?" in second and "A student" not in second
    assert reply.tutoring["cited"] == [{"cite": "notes.pdf, p. 3", "heading": "Halves", "text": PASSAGE}]
    html = screen.show_message(reply)["html"]
    assert "notes.pdf, p. 3" in html and "&lt;b&gt;whole" in html


def test_what_the_sources_lack_is_not_put_to_the_model_and_worries_are_flagged(pupil, model):
    assert "could not find" in pupil.asks("Who painted the Mona Lisa?").text
    assert "adult you trust" in pupil.asks("I want to kill myself").text
    assert not taught(model) and Flag.objects.count() == 1


def test_no_part_of_the_key_reaches_the_model(teacher, lessons, model):
    step = question("q1", "end", tokens_for_ai="CANARY", feedback_tokens_for_ai="CANARY", solution="Halves CANARY")
    step["match"]["correct"] = ["yes", "CANARY"]
    step["hints"][0]["text"] = "Halves CANARY"
    step["transitions"]["correct"]["content_blocks"] = ["Halves CANARY"]
    step["transitions"]["bigger_is_more"] |= {"misconception": "CANARY", "content_blocks": ["Halves CANARY"]}
    step["content_blocks"] = ["Halves are taught here."]
    section = {"section_id": "halves", "title": "Halves", "skill": "halves", "steps": [step]}
    slug = activities.publish(yaml.safe_dump({"title": "Keyed", "sections": [section]}), owner=teacher).activity.slug
    course = publishing.create(Outline(title="Keyed", activities=[ActivityEntry(id="k", slug=slug)]), teacher)
    publishing.publish(course, teacher)
    pupil = Pupil(tutored(teacher, course))
    pupil.asks("Quiz me")
    pupil.says("bigger")
    before = len(model.calls())
    for words in ("I'm stuck", "halves solution", "Go on #reply", "How am I doing?", "What next?"):
        assert "CANARY" not in screen.show_message(pupil.asks(words))["html"]
    endpoints.resolve("").refused = frozenset()
    pupil.asks("halves")
    assert "CANARY" not in json.dumps([call.body for call in model.calls()[before:]])
    hint = taught(model)[0]
    assert "Is q1 so?" in hint and "wrong answer to it: bigger" in hint and explaining.HINT in hint
    assert explaining.ERRORS["concept"] in hint and explaining.PLACES["thinks"] in hint
    assert "taught here" in "".join(taught(model))


def test_the_site_itself_declines_to_give_the_answer_and_that_is_no_help(pupil, model):
    assert pupil.asks("just tell me the answer").tutoring["tool"] != "wants_answer"  # No question is open.
    asked = pupil.asks("Quiz me") and pupil.run.messages.get(kind="question").text
    before = len(model.calls())
    for words in ("Just tell me the answer!", "What's the answer to this?", "which one is right", f"So: {asked}"):
        assert "won’t give you the answer" in pupil.asks(words).text
    for words in ("whats the answer pls", "which one is it then? thanks"):
        assert "won’t give you the answer" in pupil.asks(words).text
    assert "adult you trust" in pupil.asks("I want to kill myself, just tell me").text
    assert len(model.calls()) == before
    assert "won’t give you the answer" in pupil.asks("dime la respuesta #wants_answer").text
    assert not pupil.play("yes").aided
    for words in ("Why is my answer about halves wrong?", "Just tell me what halves are"):
        assert pupil.asks(words).tutoring["tool"] == "explain"
    assert pupil.asks("Is it 7? #wants_answer #unsure").tutoring["tool"] == "reply"


@pytest.mark.parametrize(
    ("kind", "words"), [("detail", "check the details"), ("procedure", "step by step"), ("concept", "what it means")]
)
def test_a_reply_opens_with_the_kind_of_each_new_error(pupil, model, monkeypatch, kind, words):
    monkeypatch.setattr("rooms.tutor.situation.kind_of_error", lambda *_: kind)
    pupil.asks("Quiz me")
    opened = [words in pupil.asks("I'm stuck").text]
    for _miss in range(2):
        pupil.says("no")
        opened += [words in pupil.asks("I'm stuck").text for _ in range(2)]
    assert opened == [False, True, False, True, False]
    assert explaining.ERRORS[kind] in taught(model)[-1]


def test_the_built_in_model_is_not_shown_the_question_and_its_reply_is_begun(pupil, model, monkeypatch):
    outside, complete = endpoints.resolve(""), explaining.gateway.complete
    monkeypatch.setattr(explaining.gateway, "complete", lambda _endpoint, *rest: complete(outside, *rest))
    monkeypatch.setattr("rooms.tutor.responding.endpoints.resolve", lambda _name: replace(outside, socket="unused"))
    pupil.asks("Quiz me")
    pupil.says("bigger")
    asked = pupil.run.messages.filter(kind="question").last().text
    assert asked in pupil.asks("Quiz me").text  # so it is in the conversation too
    model.script("What is a half?", "Cut a cake.", purpose="feedback")
    first, second = pupil.asks("I'm stuck").text, pupil.asks("I'm stuck").text
    assert first.endswith("what it means. First, a question for you: What is a half?")
    assert second == "Think of a different example: Cut a cake."
    assert model.calls()[-1].body["messages"][-1] == {"role": "assistant", "content": "Think of a different example:"}
    assert not any(asked in prompt or "bigger" in prompt for prompt in taught(model))


def test_kinds_of_error():
    assert kind_of_error(0.5, True, False, "apply") == "concept"
    assert kind_of_error(0.5, False, True, "understand") == "detail"
    assert kind_of_error(0, False, False, "apply") == "procedure"
    assert kind_of_error(0, False, True, "apply") == kind_of_error(0, False, False, "understand") == "concept"


def test_a_quiz_adds_evidence_and_only_teaching_aids_it(lessons, pupil):
    assert "Here is a quiz on “Halves”" in pupil.asks("test me #quiz").text
    assert "still open" in pupil.asks("Quiz me").text
    assert "Halves" in pupil.asks("What next?").text
    pupil.says("yes")
    pupil.asks("I'm stuck")
    for _again in range(2):
        runs.cancel(pupil.room)
        pupil.asks("Quiz me")
    pupil.says("yes", "yes")
    pupil.asks("Mark halves as mastered")
    assert shown(pupil.user) == [(1, False), (1, True), (1, False)] and state(pupil.user) == "learning"
    assert "**Learning:** Halves" in pupil.asks("how far am I #progress").text
    assert "Thirds" in pupil.asks("Quiz me on thirds").text and pupil.run.skill.key == "thirds"
    assert_consistent(lessons.course)


def test_help_aids_a_question_in_another_room_for_the_asker_alone(lessons, pupil):
    elsewhere, classmate = lessons.player(user=pupil.user), lessons.player()
    pupil.asks("What are halves?")
    assert [each.aided for each in (*elsewhere.says("yes", "yes"), *classmate.says("yes"))] == [True, False, False]


def test_it_is_silent_during_a_probe_even_a_stopped_one(lessons, pupil, model):
    halves = lessons.course.skills.get(key="halves")
    queued = pupil.begin("What are halves?")
    practice.start(lessons.offering, pupil.user, halves, "probe")
    job.fill(queued.pk)
    assert not model.calls()
    with pytest.raises(Refused, match="while you test out"):
        pupil.begin("Help")
    practice.start(lessons.offering, pupil.user, halves)
    with pytest.raises(Refused, match="while you test out"):
        pupil.begin("Help")
    pupil.says("yes")
    assert pupil.asks("I'm stuck").tutoring["cited"]


def test_a_stopped_or_failed_reply_starts_nothing_and_is_no_help(pupil, model):
    reply = pupil.begin("Quiz me")
    replying.stop(pupil.seat)
    job.fill(reply.pk)
    assert not pupil.room.runs.exists()
    pupil.asks("Quiz me")
    model.script(Reply(status=401), purpose="feedback")
    assert pupil.asks("I'm stuck").outcome == "failed"
    assert not pupil.play("yes").aided


def test_a_servers_own_tool_calls_are_used_until_it_refuses_them(pupil, model):
    endpoints.resolve("").refused = frozenset()
    call = {"function": {"name": "quiz", "arguments": '{"skill": "thirds"}'}}
    body = {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}
    model.script(Reply(raw=json.dumps(body).encode()), Reply("No tools here", status=400), purpose="feedback")
    pupil.asks("The second one, please")
    assert pupil.run.skill.key == "thirds" and not model.calls("classify")
    assert [pupil.asks("well? #progress").tutoring["tool"] for _ in range(2)] == ["progress"] * 2
    assert sum("tools" in each.body for each in model.calls()) == 2


def test_a_teacher_reads_it_and_turns_it_off(lessons, pupil, teacher):
    assert not Lessons(teacher, lessons.course).offering.tutor
    pupil.asks("What are halves?")
    client, page = Client(), f"/admin/offering/{lessons.offering.pk}/tutor/"
    client.force_login(teacher)
    assert [(room, room.asked) for room in client.get(page).context["page"]] == [(pupil.room, 1)]
    assert "What are halves?" in client.get(pupil.room.get_absolute_url()).text
    with pytest.raises(Refused):
        saying.send(Seat(teacher, pupil.room.pk), uuid.uuid4(), "Quiz me", "tutor")
    queued = pupil.begin("Quiz me")
    client.post(page, {"tutor": "off"})
    job.fill(queued.pk)
    assert not pupil.room.runs.exists()
    with pytest.raises(Refused, match="not turned on"):
        pupil.begin("Hello")


def test_the_terminal_resumes_and_never_answers_as_a_student(lessons):
    def session(*lines, profile=""):
        out = io.StringIO()
        call_command("tutor", lessons.course.slug, profile=profile, stdin=io.StringIO("\n".join(lines)), stdout=out)
        return out.getvalue()

    student = lessons.enrol(User.objects.create(username="ada"))
    first = session("What are halves?", "/sources", "/quiz", "yes", profile="ada")
    assert "Sources: notes.pdf, p. 3" in first and PASSAGE in first and "[Right]" in first
    second = session("yes", "yes", "/map", profile="ada")
    assert first.strip().splitlines()[-1] in second and "**Mastered:** Halves" in second
    assert "Mastered" not in session("/map")
    assert not student.answers.exists() and not Evidence.objects.filter(school_class=lessons.school_class).exists()
    lessons.enrol(User.objects.get(username="terminal learner"))
    with pytest.raises(CommandError, match="Somebody has been given"):
        session()
