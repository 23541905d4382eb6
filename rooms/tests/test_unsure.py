import uuid

import pytest
from django.http import Http404

from activities import grading
from activities.publishing import publish
from rooms import assigning, posting, runs, screen
from rooms.access import Refused
from rooms.live import marking
from rooms.models import Answer, Grade
from rooms.review import overriding
from rooms.tests.conftest import VOLCANOES, Student
from rooms.unsure import appeals

pytestmark = pytest.mark.usefixtures("model")

CROSSROADS = """
title: Crossroads
sections:
  - section_id: way
    title: The way
    steps:
      - step_id: fork
        title: Fork
        question: The forest, the woods, the tower or the cave?
        tokens_for_ai: Sort by where they go.
        buckets: [go_forest, woods, cave, tower, secret_tunnel, off_topic]
        transitions:
          go_forest: {next_section_and_step: "way:trees"}
          woods: {next_section_and_step: "way:trees"}
          cave: {next_section_and_step: "way:dark", metadata_add: {said: the-users-response}}
          tower: {next_section_and_step: "way:dark", metadata_conditions: {key: true}}
          secret_tunnel: {next_section_and_step: end}
          off_topic: {}
      - {step_id: trees, title: Trees, question: "Climb?", buckets: [climb], transitions: {climb: {}}}
      - {step_id: dark, title: Dark, question: "Light?", buckets: [light], transitions: {light: {}}}
"""


@pytest.fixture
def doubts(monkeypatch):
    """The probabilities of the next grades, each of them unsure."""
    coming, real = [], grading.grade

    def grade(step, question, answer, examples=()):
        if not coming:
            return real(step, question, answer, examples)
        odds = coming.pop(0)
        return grading.Grade(max(odds, key=odds.get), odds, "model", sure=False)

    monkeypatch.setattr(grading, "grade", grade)
    return coming


@pytest.fixture
def walker(teacher):
    return Student(assigning.assign(publish(CROSSROADS, owner=teacher).activity, teacher, "own"), "Walker")


TORN = {"incorrect": 0.55, "correct": 0.45}


def shown(answer):
    return screen.show_message(Answer.objects.get(pk=answer.pk).message)["html"]


def test_saying_more_costs_nothing_and_is_graded_with_what_came_first(first, doubts, model):
    doubts.append(TORN)
    key = uuid.uuid4()
    first.send("hot stuff", key=key)
    first.work()
    unsure = first.send("hot stuff", key=key)
    assert (unsure.status, unsure.step, unsure.bucket, unsure.score) == ("unsure", None, "", None)
    assert (first.run.revision, first.run.state.attempts, Grade.objects.count()) == (1, 0, 0)
    assert "say a little more" in shown(unsure)

    more = first.play("called magma")
    assert (more.text, more.sent, more.score, more.provisional) == ("hot stuff\ncalled magma", "called magma", 1, False)
    assert "hot stuff" in model.calls("classify")[0].prompt
    assert "say a little more" not in shown(unsure)
    assert [change["seq"] for change in screen.catch_up(first.seat, 99, 0)["messages"]] == [unsure.message.seq]


def test_still_unsure_goes_on_as_provisional(first, doubts):
    doubts += [TORN, TORN, TORN]
    first.play("hot stuff")
    more = first.play("very hot")
    assert (more.bucket, more.provisional, more.grades.get().provisional) == ("incorrect", True, True)
    assert first.run.state.attempts == 1
    assert "your teacher may change this mark" in shown(more)
    assert first.play("runny rock").status == "unsure", "each attempt has its own asking"


def test_a_teachers_decision_grades_the_next_such_answer(first, teacher):
    overriding.decide(teacher, first.play("hot rock #incorrect"), "correct")
    again = first.play("hot rock #incorrect")
    assert (again.bucket, again.grades.get().stage) == ("correct", "confirmed")


def test_a_classmate_is_not_held_up_and_old_words_do_not_follow_to_the_next_question(first, second, doubts):
    doubts.append(TORN)
    first.play("hot stuff")
    assert second.play("magma").text == "magma"
    assert first.play("water vapour").text == "water vapour"


def test_words_that_a_teacher_hid_are_not_carried_on(first, doubts):
    doubts.append(TORN)
    posting.amend(first.play("something rude").message, hidden=True)
    assert first.play("magma").text == "magma"


def test_a_pressed_choice_stands_alone(first, doubts):
    first.play("magma")
    doubts.append(TORN)
    first.play("a gas")
    assert (first.play("Neon").grades.get().stage, first.run.state.attempts) == ("rule", 1)


def test_nobody_is_asked_about_a_question_that_went_meanwhile(first, monkeypatch):
    def grade(*_args, **_named):
        runs.cancel(first.room)
        return grading.Grade("incorrect", TORN, "model", sure=False)

    monkeypatch.setattr(grading, "grade", grade)
    assert first.play("hot stuff").status == "late"


def test_a_led_room_goes_straight_to_provisional(teacher, doubts):
    student = Student(assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher, "led"), "Led")
    doubts.append(TORN)
    marking.mark_waiting(student.send("hot stuff").pk)
    assert Answer.objects.values_list("status", "provisional", "score").get() == ("done", True, 0)


def test_a_menus_button_decides_with_no_model_and_plays_the_first_words(walker, doubts, model):
    doubts.append({"go_forest": 0.5, "cave": 0.3, "off_topic": 0.2})
    unsure = walker.play("somewhere dark")
    assert unsure.offered == [["Go forest", "go_forest"], ["Cave", "cave"]]
    assert ">Cave</button>" in shown(unsure)
    pressed = walker.play("Cave")
    assert (pressed.bucket, pressed.provisional, model.calls("classify")) == ("cave", False, [])
    assert (walker.run.state.step, walker.run.state.metadata["said"]) == ("way:dark", "somewhere dark")


@pytest.mark.parametrize(
    ("odds", "labels"),
    [
        ({"go_forest": 0.5, "woods": 0.45, "cave": 0.05}, []),
        ({"secret_tunnel": 0.5, "cave": 0.5}, []),
        ({"cave": 0.4, "secret_tunnel": 0.3, "woods": 0.3}, ["Cave", "Woods"]),
        ({"off_topic": 0.5, "cave": 0.3, "tower": 0.2}, ["Cave"]),
    ],
)
def test_a_menu_offers_only_what_matters_and_is_no_secret(walker, doubts, odds, labels):
    doubts.append(odds)
    answer = walker.play("that way")
    assert [label for label, _bucket in answer.offered] == labels
    assert (answer.status, answer.provisional) == ("unsure" if labels else "done", False)


def test_an_appeal_is_made_once_on_ones_own_mark_from_a_model(first, second):
    wrong = first.play("lava #incorrect")
    assert "I think I was right" in shown(wrong)
    with pytest.raises(Http404):
        appeals.appeal(second.seat, wrong.message.seq)
    times = set()
    for _press in range(2):
        appeals.appeal(first.seat, wrong.message.seq)
        times.add(Answer.objects.get(pk=wrong.pk).appealed)
    assert len(times) == 1
    assert None not in times
    assert "Sent to your teacher" in shown(wrong)
    assert "I think I was right" not in shown(wrong)
    for right_or_by_rule in (first.play("magma"), first.play("Neon")):
        with pytest.raises(Refused):
            appeals.appeal(first.seat, right_or_by_rule.message.seq)


@pytest.mark.parametrize(("bucket", "words"), [("correct", "changed this mark"), ("incorrect", "kept it")])
def test_the_room_shows_what_the_teacher_decided(first, teacher, bucket, words):
    wrong = first.play("lava #incorrect")
    overriding.decide(teacher, wrong, bucket)
    assert words in shown(wrong)
    with pytest.raises(Refused, match="already looked"):
        appeals.appeal(first.seat, wrong.message.seq)
