import json

import pytest

from activities.llm.gateway import ModelUnavailable
from activities.publishing import publish
from rooms import assessing, assigning, screen, turns
from rooms.access import Refused, Seat
from rooms.tests.conftest import VOLCANOES, Student


def down(*args):
    raise ModelUnavailable("The model is down.")


def test_feedback_fills_the_place_kept_before_the_next_question(first, model):
    model.script("**Hot** stuff <script>alert(1)</script>", purpose="feedback")
    first.send("magma")
    turns.apply_waiting(first.run.pk)
    assert [message["pending"] for message in screen.catch_up(first.seat, 2)["messages"]] == [False, True, False]
    first.work()
    feedback = screen.catch_up(first.seat, 3)["messages"][0]
    assert not feedback["pending"]
    assert "<strong>Hot</strong> stuff &lt;script&gt;" in feedback["html"]


def test_silent_feedback_shows_nothing(first, model):
    model.script("STFU", purpose="feedback")
    first.play("magma")
    assert screen.catch_up(first.seat, 3)["messages"][0]["html"].strip() == ""


def test_feedback_that_keeps_failing_is_given_up_and_the_turn_stands(first, model, monkeypatch):
    monkeypatch.setattr("activities.llm.writing.feedback", down)
    first.play("magma")
    first.work()
    assert first.room.messages.filter(task__isnull=False).exists()
    first.work()
    assert first.room.messages.get(seq=4).kind == "notice"
    assert first.run.state.step == "inside:gas"


def test_a_translation_is_made_once_for_everyone(assignment, model):
    assignment.mode = "own"
    assignment.save()
    spanish = ["La roca se funde a unos $10^3$ grados.\n\n```python\nprint('hot')\n```", "¿Cómo se llama?"]
    model.script(*spanish, purpose="translate")
    for name in ("One", "Two"):
        student = Student(assignment, name)
        student.play("en español #set_language")
        assert list(student.room.messages.order_by("seq").values_list("text", flat=True))[-2:] == spanish
    assert len(model.calls("translate")) == 2


def test_a_name_is_kept_from_the_translator_and_put_back(teacher, model):
    source = VOLCANOES.read_text().replace("called underground?", "called, {{username}}?")
    assignment = assigning.assign(publish(source, owner=teacher).activity, teacher)
    spanish = ["La roca se funde a unos $10^3$ grados.\n\n```python\nprint('hot')\n```", "¿Qué es, STUDENT_NAME?"]
    model.script(*spanish, purpose="translate")
    for name in ("Firstname", "Secondname"):
        student = Student(assignment, name)
        student.play("en español #set_language")
        assert student.room.messages.latest("seq").text == f"¿Qué es, {name}?"
        assert not any(name in call.prompt for call in model.calls("translate"))


def test_a_failed_translation_shows_the_original(first, model, monkeypatch):
    monkeypatch.setattr("activities.llm.writing.translate", down)
    first.play("en español #set_language")
    first.work()
    first.work()
    question = first.room.messages.latest("seq")
    assert (question.task, question.text) == (None, "What is molten rock called underground?")


def test_each_learner_gets_an_assessment_that_other_students_cannot_see(first, second, teacher, model):
    model.script("About the first.", "About the second.", purpose="rubric")
    first.play("magma")
    second.play("Steam")
    assert first.run.status == "completed"

    def seen_by(seat):
        return [who for who in ("first", "second") if f"About the {who}." in json.dumps(screen.catch_up(seat, 0))]

    assert seen_by(first.seat) == ["first"]
    assert seen_by(second.seat) == ["second"]
    assert seen_by(Seat(teacher, first.room.pk)) == ["first", "second"]
    prompt = model.calls("rubric")[1].prompt
    assert "Look for the word magma." in prompt
    assert "Well done, Student 2." in prompt
    assert "Second student" not in prompt


def test_an_assessment_can_be_asked_for_once_after_each_answer(first, model):
    with pytest.raises(Refused):
        assessing.request(first.seat)
    first.play("magma")
    assessing.request(first.seat)
    with pytest.raises(Refused):
        assessing.request(first.seat)
    first.work()
    assert len(model.calls("rubric")) == 1
