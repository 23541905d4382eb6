import json
import uuid

import pytest

from activities import engine
from activities.llm.gateway import ModelUnavailable
from activities.publishing import publish
from rooms import answering, assigning, runs, screen, turns
from rooms.models import Answer, Grade, Picture
from rooms.tests.conftest import VOLCANOES, Student

pytestmark = pytest.mark.usefixtures("model")


def kinds(student):
    return list(student.room.messages.order_by("seq").values_list("kind", flat=True))


def test_a_turn_stores_its_grade_score_and_messages(first):
    answer = first.play("magma")
    assert (answer.status, answer.bucket, answer.score, answer.step.key) == ("done", "correct", 1, "inside:rock")
    grade = answer.grades.get()
    assert grade.stage == "model"
    assert "magma" in grade.rendered_input
    assert kinds(first) == ["content", "question", "answer", "feedback", "question"]
    assert first.run.scored_steps == ["inside:rock", "inside:gas"]


def test_a_resent_answer_is_applied_once(first):
    key = uuid.uuid4()
    first.send("lava #incorrect", key=key)
    first.work()
    first.send("lava #incorrect", key=key, seen=1)
    first.work()
    assert (Answer.objects.count(), Grade.objects.count(), first.run.state.attempts) == (1, 1, 1)
    first.room.refresh_from_db()
    numbers = list(first.room.messages.order_by("seq").values_list("seq", flat=True))
    assert numbers == list(range(1, first.room.last_seq + 1))


def test_one_student_cannot_fit_several_guesses_into_an_attempt(first):
    first.send("lava #incorrect")
    with pytest.raises(answering.Refused, match="already answered"):
        first.send("basalt #incorrect")


@pytest.mark.parametrize("text", ["", " \n\0", "x" * 10_001])
def test_an_empty_or_endless_answer_is_refused(first, text):
    with pytest.raises(answering.Refused):
        first.send(text)
    assert kinds(first) == ["content", "question"]


def test_an_answer_cannot_claim_a_question_that_has_not_been_asked(first):
    with pytest.raises(answering.Refused):
        first.send("steam", seen=2)


def test_an_answer_cannot_be_sent_to_another_room(first, assignment):
    other = Student(assigning.assign(assignment.activity, assignment.teacher), "Elsewhere")
    with pytest.raises(answering.Refused):
        answering.save(first.seat, other.run.pk, 1, uuid.uuid4(), "magma")


def test_a_late_answer_is_kept_but_never_meets_the_next_question(first, second, model):
    first.send("magma")
    second.send("Steam")
    first.work()
    assert list(Answer.objects.order_by("pk").values_list("status", "bucket")) == [("done", "correct"), ("late", "")]
    assert first.run.state.step == "inside:gas"
    assert len(model.calls("classify")) == 1


def test_misses_sent_together_share_an_attempt(first, second):
    first.send("lava #incorrect")
    second.send("ash #incorrect")
    first.work()
    assert first.run.state.attempts == 1
    second.play("basalt #incorrect")
    assert first.run.state.attempts == 2


@pytest.mark.parametrize("checked", [True, False])
def test_two_workers_on_one_answer_commit_once(first, checked):
    """Without the check of the run's revision, the same race doubles the turn."""
    first.send("lava #incorrect")
    one, other = turns._waiting(first.run.pk)[0], turns._waiting(first.run.pk)[0]
    turns._take_turn(*one)
    if checked:
        with pytest.raises(runs.Overtaken):
            turns._take_turn(*other)
    else:
        other[0].run.revision += 1
        Answer.objects.update(status="waiting")
        turns._take_turn(*other)
    assert kinds(first).count("question") == (2 if checked else 3)


def test_an_answer_waits_out_an_outage_and_says_so(first, monkeypatch):
    def down(*args):
        raise ModelUnavailable("The model is down.")

    with monkeypatch.context() as patch:
        patch.setattr("activities.grading.grade", down)
        answer = first.play("magma")
    assert (answer.status, first.run.revision) == ("waiting", 1)
    assert "The model is down." in screen.catch_up(first.seat, 2)["messages"][0]["html"]
    first.work()
    assert first.run.state.step == "inside:gas"


def test_a_failed_turn_changes_nothing_and_can_be_tried_again(first, model):
    model.script("no idea", "still none", purpose="classify")
    before = first.run.state
    assert first.play("magma").status == "failed"
    assert first.run.state == before
    assert first.play("magma").status == "done"


def test_a_fault_of_our_own_does_not_leave_the_room_stuck(first, monkeypatch):
    monkeypatch.setattr(engine, "apply", lambda *args, **kwargs: 1 / 0)
    answer = first.play("magma")
    assert answer.status == "failed"
    assert "ZeroDivisionError" not in json.dumps(screen.catch_up(first.seat, 0))


def test_a_run_stays_on_its_version(first, assignment):
    publish(VOLCANOES.read_text().replace("Which gas", "What gas"), activity=assignment.activity)
    first.play("magma")
    assert first.room.messages.latest("seq").text.startswith("Which gas")


def test_cancelling_ends_the_run_with_no_assessment(first):
    first.play("magma")
    waiting = first.send("Steam")
    runs.cancel(first.room)
    first.work()
    waiting.refresh_from_db()
    assert (first.run.status, waiting.status) == ("cancelled", "late")
    assert "assessment" not in kinds(first)


def test_a_plot_is_posted_and_a_board_replaces_the_last(first):
    for picture in (b"one", b"two"):
        shown = [engine.Picture(b"plot", standing=False), engine.Picture(picture, standing=True)]
        runs.record(first.run, engine.Turn(first.run.state, shown))
    assert bytes(first.run.board.png) == b"two"
    assert (Picture.objects.count(), kinds(first).count("picture")) == (3, 2)


def test_keys_and_metadata_never_reach_a_student(first):
    first.play("magma")
    assert "SECRET" not in json.dumps(screen.catch_up(first.seat, 0))


def test_a_turn_takes_few_queries(first, django_assert_max_num_queries):
    answer = first.send("magma")
    with django_assert_max_num_queries(9):  # Two are the test's savepoint, and one looks for examples.
        turns.apply_waiting(answer.run_id)
