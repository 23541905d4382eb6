import json
from datetime import timedelta

import pytest

from activities.llm import usage
from activities.models import ModelCall
from activities.publishing import publish
from people.models import SchoolClass
from rooms import assessing, assigning, screen, sweeper, turns
from rooms.access import Refused
from rooms.live import leading, marking
from rooms.models import Answer, Grade
from rooms.queues import GRADE, PLAY
from rooms.tests.conftest import VOLCANOES

pytestmark = pytest.mark.usefixtures("model")


@pytest.fixture
def assignment(teacher):
    source = VOLCANOES.read_text().replace("SECRET VALUE", "the-users-response")
    source = source.replace("Which gas", "So {{username}} said {{metadata.secret_note}}. Which gas")
    return assigning.assign(publish(source, owner=teacher).activity, teacher, "led")


def marked(answer):
    marking.mark_waiting(answer.pk)
    return Answer.objects.get(pk=answer.pk)


def test_each_answer_is_scored_once_for_its_author_without_moving_the_run(first, second):
    right, wrong = first.send("magma"), second.send("lava #incorrect")
    turns.apply_waiting(first.run.pk)
    assert [marked(answer).score for answer in (wrong, right, right)] == [0, 1, 1]
    assert (Grade.objects.count(), first.run.revision, first.run.state.attempts) == (2, 1, 0)
    with pytest.raises(Refused, match="Wait for your teacher"):
        second.send("magma")


def test_moving_on_shows_no_students_words_name_verdict_or_feedback(first, second, teacher):
    marked(first.send("magma, my own words"))
    leading.follow(teacher, first.run, leading.majority(first.run))
    seen = screen.catch_up(second.seat, 0)
    assert [shown["kind"] for shown in seen["messages"]] == ["content", "question", "hidden", "hidden", "question"]
    assert "everyone said Correct" in seen["messages"][-1]["html"]
    assert "my own words" not in json.dumps(seen) + first.run.state_json
    assert "First student" not in json.dumps(seen) + first.run.state_json


def test_an_answer_in_hand_keeps_its_question_and_one_sent_afterwards_is_late(first, second, teacher):
    in_hand = first.send("magma")
    leading.skip(teacher, first.run)
    afterwards = second.send("magma", seen=1)
    second.work()
    assert (marked(in_hand).step.key, marked(in_hand).score) == ("inside:rock", 1)
    assert marked(afterwards).status == "late"
    assert leading.spread(first.run).answered == 0


def test_the_sweeper_finds_each_waiting_answer(first, second):
    answers = [first.send("magma"), second.send("magma")]
    Answer.objects.update(created=answers[0].created - timedelta(minutes=1))
    found = sweeper._unfinished()
    assert (sorted(found[GRADE]), found[PLAY]) == ([answer.pk for answer in answers], [])


def test_a_tie_is_left_to_the_teacher_and_asking_again_starts_afresh(first, second, teacher):
    marked(first.send("magma"))
    marked(second.send("lava #incorrect"))
    with pytest.raises(Refused, match="tie"):
        leading.majority(first.run)
    stale = first.run
    leading.ask_again(teacher, first.run)
    with pytest.raises(Refused, match="already moved"):
        leading.skip(teacher, stale)
    marked(second.send("magma"))
    assert [branch.count for branch in leading.spread(first.run).branches] == [1, 0]


def test_a_summary_reads_its_own_students_answers_alone(first, second, teacher):
    marked(first.send("mine"))
    second.send("theirs")
    for _ in range(2):
        leading.skip(teacher, first.run)
    for student, own in [(first, "mine"), (second, "theirs")]:
        lines, _label = assessing.transcript(first.room.messages.get(kind="assessment", audience=student.user))
        assert [text for speaker, text in lines if speaker != "Activity"] == [own]


def test_a_branch_that_stores_the_models_words_counts_towards_the_class(teacher):
    school_class = SchoolClass.objects.create(name="Year 7")
    school_class.teachers.add(teacher)
    activity = publish(VOLCANOES.read_text().replace("SECRET VALUE", "the-llms-response"), owner=teacher).activity
    room = assigning.join(assigning.assign(activity, teacher, "led", school_class=school_class), teacher)
    leading.follow(teacher, room.runs.get(), "correct", "magma")
    usage.flush()
    assert set(ModelCall.objects.values_list("class_id", flat=True)) == {school_class.pk}
