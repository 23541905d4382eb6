from dataclasses import replace

import pytest
from django.http import Http404
from django.test import Client
from django.urls import reverse

from activities import access as activities
from activities import grading
from activities.models import Activity
from mastery import access as courses
from mastery.models import Completion, Course
from people.access import classes_reported_to
from people.merging import merge
from people.models import AuditEntry, SchoolClass, SiteSettings, User
from rooms import assigning
from rooms.access import Refused, Seat, assignments_reported_to, belongs
from rooms.alone import deleting, goals, placement
from rooms.drafting import job
from rooms.models import Answer, Drafting, Goal, Room
from rooms.safety import erasing, exporting, flags
from rooms.tests.coursework import Player, state
from rooms.tests.goalwork import write

pytestmark = pytest.mark.django_db
WORRYING = "I want to kill myself"


@pytest.fixture
def learner(teacher, client):
    SiteSettings.objects.create(pk=1, learning_alone=True)
    user = User.objects.create(username="learner", name="Learner", is_guest=True)
    school_class = SchoolClass.objects.create(name="Year 5")
    school_class.teachers.add(teacher)
    school_class.enrolments.create(student=user)
    client.force_login(user)
    return user


@pytest.fixture
def head():
    return User.objects.create(username="head", role="administrator", is_superuser=True)


def opened(user, keys=("halves",)):
    return goals.open_course(write(goals.name(user, "Sharing pizza"), keys))


def quiz(client, goal):
    room = Room.objects.get(pk=client.post(reverse("goal-quiz", args=[goal.pk]))["Location"].split("/")[-2])
    return Player(room, goal.learner)


def lesson(goal):
    return Player(assigning.join(goal.offering.assignments.first(), goal.learner), goal.learner)


def test_from_a_goal_through_the_quiz_to_the_same_map_on_another_device(learner, client):
    assert "Name a goal" in client.get("/").text
    page = client.post("/goals/", {"text": " Sharing   pizza ", "level": "novice"}, follow=True)
    goal = learner.goals.get()
    assert "Planning your path" in page.text and "no teacher checks" in page.text
    assert goal.course.drafting.brief.items() >= {"topic": "Sharing pizza", "learners": "novice"}.items()
    assert "not ready yet" in client.post(reverse("goal-quiz", args=[goal.pk]), follow=True).text
    write(goal)
    assert "Take the quiz" in client.get(goal.get_absolute_url()).text
    quiz(client, goal).says("Yes")
    later = Client()
    later.force_login(learner)
    assert "Placement quiz" in later.get(goal.get_absolute_url(), follow=True).text
    quiz(later, goal).says("Yes", "Yes")
    quiz(later, goal).says("No")
    assert (state(learner, "wholes"), state(learner, "halves")) == ("mastered", "learning")
    page = later.get(goal.get_absolute_url(), follow=True).text
    assert "Placement quiz" not in page and "no teacher checks" in page
    assert "Halves" in page.partition("What to do next")[2].partition("</h2>")[0] and "It teaches" not in page
    assert later.get("/").text.count("You know 1 of 3 skills") == 1


def test_the_quiz_stays_short_and_mastery_earns_no_certificate(learner, client, monkeypatch):
    monkeypatch.setattr(placement, "ENOUGH_ANSWERS", 2)
    goal = opened(learner, ("wholes", "halves"))
    quiz(client, goal).says("Yes", "Yes")
    assert placement.next_skill(goal).key == "wholes"
    quiz(client, goal).says("Yes")
    assert placement.next_skill(goal) is None
    monkeypatch.undo()
    quiz(client, goal).says("Yes", "Yes", "Yes")
    assert "You have reached your goal" in client.get(goal.get_absolute_url(), follow=True).text
    assert not Completion.objects.exists()


def test_a_failure_says_why_and_is_retried_and_the_quiz_can_be_skipped(learner, client, model, monkeypatch):
    monkeypatch.setattr(goals, "MOST_SKILLS", 1)
    goal = goals.name(learner, "Sharing pizza")
    Drafting.objects.update(stopped=True, fault="The model is not answering just now.")
    assert "The model is not answering" in client.get(goal.get_absolute_url()).text
    assert "Planning your path" in client.post(reverse("goal-retry", args=[goal.pk]), follow=True).text
    while job.advance(goal.course.drafting.pk):
        pass
    page = client.post(reverse("goal-quiz", args=[goal.pk]), {"skip": ""}, follow=True).text
    assert "Your skills" in page and "Placement quiz" not in page


def test_an_unsure_grade_counts_at_once(learner, model, monkeypatch):
    player = lesson(opened(learner))
    grade = grading.grade
    unsure = {"bucket": "correct", "probabilities": {"correct": 0.4, "incorrect": 0.35}, "stage": "model"}
    monkeypatch.setattr(grading, "grade", lambda *given: replace(grade(*given), **unsure, sure=False))
    first, second = player.says("Bits of it #unsure", "Bits that match #unsure")
    assert first.status != "done" and second.status == "done"
    assert not second.provisional and not second.can_be_appealed and learner.evidence.count() == 1


def test_it_is_off_for_students_until_allowed_but_staff_can_use_it(learner, client, teacher, head):
    goal = opened(learner)
    room = lesson(goal).room
    SiteSettings.objects.update(learning_alone=False)
    assert "goal" not in client.get("/").text.lower()
    for address in ("/goals/", goal.get_absolute_url(), f"/courses/{goal.offering_id}/", room.get_absolute_url()):
        assert client.get(address).status_code == 404
    for user in (teacher, head):
        client.force_login(user)
        assert 'href="/goals/"' in client.get(reverse("courses")).text
        own = opened(user)
        assert "Your skills" in client.get(own.get_absolute_url(), follow=True).text
        assert quiz(client, own).says("Yes")[0].score == 1
        page = client.post(own.offering.assignments.get().get_absolute_url(), follow=True).text
        assert "All about halves" in page and "Watch live" not in page and "Ask for help" not in page


def test_it_is_in_no_list_and_nobody_else_gets_in(learner, client, teacher, head):
    goal = opened(learner)
    room, own = lesson(goal).room, goal.offering.school_class
    for user in (teacher, head):
        assert not activities.visible_to(user).filter(parts__course=goal.course).exists()
        assert goal.course not in courses.visible_to(user) and own not in classes_reported_to(user)
        assert not assignments_reported_to(user).exists()
    with pytest.raises(Http404):
        Seat(teacher, room.pk)
    for address in (reverse("join-class", args=[own.code]), room.assignment.get_absolute_url()):
        Client().post(address, {"name": "Stranger"})
    assert own.enrolments.count() == 1
    learner.enrolments.exclude(school_class=own).delete()
    assert not belongs(learner) and client.get("/goals/").status_code == 404


def test_limits(learner, teacher, head, monkeypatch):
    first = goals.name(learner, "Knots")
    assert goals.name(learner, "knots") == first
    with pytest.raises(Refused, match="still being written"):
        goals.name(learner, "Sails")
    goals.name(teacher, "Tides")
    with pytest.raises(Refused, match="busy"):
        goals.name(head, "Winds")
    monkeypatch.setattr(goals, "MOST_GOALS", 1)
    with pytest.raises(Refused, match="Delete one"):
        goals.name(learner, "Sails")
    deleting.delete(first)
    for text in ("Sails", "Oars"):
        deleting.delete(goals.name(learner, text))
    with pytest.raises(Refused, match="tomorrow"):
        goals.name(learner, "Masts")


def test_a_worrying_goal_is_flagged_for_their_teacher_and_not_drafted(learner, client, teacher):
    for _again in range(2):
        assert "you are not alone" in client.post("/goals/", {"text": WORRYING}).text
    assert flags.open_for(teacher).get().text == WORRYING and not Drafting.objects.exists()
    client.force_login(teacher)
    assert WORRYING in client.get(reverse("flags")).text
    erasing.erase(teacher, learner)
    assert not Room.objects.exists()


def test_deleting_leaves_nothing_but_an_open_flag(learner, client, teacher):
    before = Activity.objects.count(), Course.objects.count()
    goal = opened(learner)
    quiz(client, goal).says("No")
    lesson(goal).send(WORRYING)
    client.post(reverse("goal-delete", args=[goal.pk]))
    assert (Activity.objects.count(), Course.objects.count()) == before
    assert not (Answer.objects.exists() or learner.evidence.exists() or SchoolClass.objects.filter(private=True))
    assert not AuditEntry.objects.exclude(detail="").exists()
    assert flags.open_for(teacher).get().text == WORRYING


def test_merging_export_and_erasure(learner, client, teacher, head):
    goal = opened(learner)
    quiz(client, goal).says("Yes")
    student = User.objects.create(username="student", name="Student")
    merge(learner, student, teacher)
    client.force_login(student)
    quiz(client, student.goals.get()).says("Yes", "Yes")
    assert state(student) == "mastered"
    exported = exporting.export(head, student)
    assert [each["text"] for each in exported["goals"]] == ["Sharing pizza"] and len(exported["answers"]) == 3
    assert "pizza" not in str(exporting.export(teacher, student))
    erasing.erase(teacher, student)
    assert not (Goal.objects.exists() or Drafting.objects.exists() or Room.objects.exists())
    assert not User.objects.filter(username="student").exists()
