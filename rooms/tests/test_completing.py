from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from mastery.models import Completion
from people.models import AuditEntry
from rooms import assigning
from rooms.courses import offering
from rooms.courses.access import offerings_for
from rooms.live import controls, leading
from rooms.review import overriding
from rooms.tests.coursework import Lessons

pytestmark = pytest.mark.usefixtures("model")
ALL_RIGHT = ["yes"] * 8


@pytest.fixture
def lessons(teacher):
    return Lessons(teacher)


def certificate():
    return Completion.objects.values_list("pk", "version__number", "completed", "withdrawn").get()


def set_pass_mark(lessons, mark):
    lessons.edit(lambda draft: draft["activities"][0].update(pass_mark=mark))


def test_completion_needs_the_skill_and_the_activity(lessons):
    clicker, knower = lessons.player(), lessons.player()
    clicker.says(*["no", "yes"] * 8)
    knower.says(*ALL_RIGHT[1:])
    assert (clicker.run.status, Completion.objects.count()) == ("completed", 0)
    knower.play("yes")
    assert Completion.objects.values_list("learner", "completed").get() == (knower.user.pk, knower.run.ended)


def test_edits_leave_a_completion_and_corrections_withdraw_and_restore_it(lessons, teacher):
    answers = lessons.player().says(*ALL_RIGHT)
    earned = certificate()
    set_pass_mark(lessons, 100)
    lessons.edit(lambda draft: draft["skills"][1].update(criticality="critical"))
    overriding.decide(teacher, answers[2], "incorrect")
    assert certificate() == earned
    overriding.decide(teacher, answers[5], "incorrect")
    assert certificate() == (*earned[:3], True)
    overriding.undo(teacher, answers[5])
    assert certificate() == earned


def test_a_pass_mark_must_hold_whatever_becomes_of_provisional_grades(lessons, teacher):
    set_pass_mark(lessons, 90)
    doubtful = lessons.player().says(*ALL_RIGHT[1:], "hm #correct #unsure", "so #correct #unsure")[-1]
    assert not Completion.objects.exists()
    overriding.decide(teacher, doubtful, "correct")
    assert not certificate()[3]
    overriding.undo(teacher, doubtful)
    assert certificate()[3]
    assigning.change(lessons.assignment(), teacher, pass_mark=80)
    assert not certificate()[3]


def test_an_edit_that_asks_for_less_completes_it_on_that_day(lessons):
    lessons.player().says("yes", "yes", "yes")
    version = lessons.edit(lambda draft: draft["activities"][0].update(required=False))
    assert certificate()[1:] == (2, version.created, False)


def test_an_assignment_is_reused_and_its_finished_runs_count(teacher):
    lessons = Lessons(teacher, offered=False)
    earlier = lessons.assign("own")
    lessons.player(earlier).says(*ALL_RIGHT)
    lessons.offer()
    lessons.offer()
    assert (lessons.assignment(), lessons.school_class.assignments.count()) == (earlier, 2)
    assert certificate()[1] == 1


def test_a_new_versions_activities_are_assigned(teacher):
    lessons = Lessons(teacher, offered=False)
    whole = dict(lessons.course.draft)
    lessons.edit(lambda draft: draft.update(skills=draft["skills"][:1], activities=draft["activities"][:1]))
    lessons.offer(due := timezone.now() + timedelta(days=3))
    assert offering.assignments_of([lessons.offering]).count() == 1
    lessons.edit(lambda draft: draft.update(whole))
    assert [each.due for each in offering.assignments_of([lessons.offering])] == [due, due]


def test_a_teacher_sets_a_course_moves_its_date_and_closes_it(teacher, client):
    lessons = Lessons(teacher, offered=False)
    student, asked = lessons.enrol(), {"course": lessons.course.slug, "school_class": lessons.school_class.pk}
    client.force_login(teacher)
    assert "all four digits" in client.post(reverse("offer"), asked | {"due": "0027-01-01T09:00"}).text
    client.post(reverse("offer"), asked | {"due": "2100-01-01T09:00"})
    lessons.offering = offerings_for(student).get()
    terms, assignments = reverse("offering-terms", args=[lessons.offering.pk]), lessons.offering.assignments
    assert terms in client.get(reverse("class", args=[lessons.school_class.pk])).text
    assigning.change(lessons.assignment("thirds"), teacher, due=lessons.offering.due + timedelta(days=400))
    client.post(terms, {"due": "2102-06-01T09:00"})
    assert sorted(each.due.year for each in assignments.all()) == [2101, 2102]
    client.post(terms, {"closed": "yes"})
    assert not offerings_for(student).exists()
    assert not assignments.filter(closed=False).exists()
    client.post(terms, {"closed": ""})
    assert not assignments.filter(closed=True).exists()
    logged = AuditEntry.objects.filter(school_class=lessons.school_class, detail="Fractions")
    assert logged.count() == 4


@pytest.mark.parametrize("mode", ["together", "led"])
def test_a_shared_room_completes_it_when_somebody_else_ends_the_run(lessons, teacher, mode):
    assigning.change(lessons.assignment(), teacher, mode=mode)
    knower, other = lessons.player(), lessons.player()
    for player in [knower] * 3 + [other, knower] * 2 + [other]:
        assert not Completion.objects.exists()
        player.play("yes")
        if mode == "led":
            leading.follow(teacher, player.run, "correct")
    assert Completion.objects.filter(learner=knower.user).exists()


def test_moving_a_student_past_the_last_question_completes_it(lessons, teacher):
    student = lessons.player()
    student.says(*ALL_RIGHT[1:])
    assert controls.move_on(teacher, lessons.assignment(), student.run.at_step.identity) == 1
    assert Completion.objects.values_list("learner", "completed").get() == (student.user.pk, student.run.ended)
