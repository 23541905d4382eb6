import uuid
from dataclasses import replace

import pytest
from django.http import Http404
from django.urls import reverse

from activities import grading
from mastery import records
from mastery.models import Evidence
from mastery.tests.building import small_course
from people.models import SchoolClass, User
from rooms import assessing, assigning, runs, screen, turns
from rooms.access import Refused, Seat
from rooms.chat import commands, partners
from rooms.courses import practice, sittings
from rooms.courses.offering import assignments_of, offer
from rooms.models import Answer, Room
from rooms.playing import Send
from rooms.review.access import graded_for


class Learner:
    def __init__(self, offering):
        self.offering = offering
        self.user = User.objects.create(username=str(uuid.uuid4()), name="Learner")
        offering.school_class.enrolments.create(student=self.user, status="active")

    def start(self, key="halves", purpose="practice"):
        self.skill = self.offering.course.skills.get(key=key)
        self.room = practice.start(self.offering, self.user, self.skill, purpose)
        return self

    @property
    def run(self):
        return self.room.runs.latest("pk")

    @property
    def standing(self):
        return records.standing(self.user.pk, self.skill.pk)

    def answer(self, *texts, **more):
        for text in texts:
            run = self.run
            assert run.status == "playing"
            Send(key=uuid.uuid4(), text=text, run=run.pk, seen=run.revision, **more).perform(
                Seat(self.user, self.room.pk)
            )
            turns.apply_waiting(run.pk)
        assert not Answer.objects.exclude(status="done")
        return self

    def said(self, *kinds):
        return list(self.room.messages.filter(kind__in=kinds).order_by("seq").values_list("text", flat=True))


@pytest.fixture
def learner(teacher):
    school_class = SchoolClass.objects.create(name="Year 5")
    school_class.teachers.add(teacher)
    return Learner(offer(small_course(teacher), school_class, teacher))


@pytest.fixture
def sorted_as(monkeypatch):
    """Has the next answers graded as a model might."""

    def steer(**changes):
        monkeypatch.setattr(grading, "grade", lambda *given: replace(real(*given), **changes))
        monkeypatch.setattr("rooms.unsure.asking.doubt", lambda *given: None)

    real = grading.grade
    return steer


def test_practice_goes_on_by_itself_until_the_skill_is_mastered(learner, teacher):
    learner.start().answer("yes", "yes", "yes")
    assert len(set(learner.said("question"))) == 3
    assert learner.standing.state == learner.run.ending == "mastered"
    assert not learner.said("assessment")
    assert graded_for(teacher).count() == 3
    assert screen.opening_place(learner.room) == 0
    assert "run" not in screen.update([], learner.room.runs.earliest("pk"))
    assert screen.update([], learner.run)["run"]["ending"] == "mastered"


def test_two_failures_bring_another_item_after_a_third_ones_solution(learner):
    learner.start().answer("no", "no")
    (example,) = learner.said("example")
    first, *_, asked = learner.said("question")
    assert asked != first and asked not in example and "The solution to" in example


def test_the_fourth_failure_on_an_item_shows_its_solution_and_a_sitting_has_an_end(learner):
    learner.start("thirds")
    while not learner.standing.flagged:
        assert not learner.said("solution")
        learner.answer("no")
    assert learner.said("solution") == ["The solution to t1."]
    while learner.run.status == "playing":
        learner.answer("no")
    assert (learner.room.runs.count(), learner.run.ending) == (sittings.MOST_ITEMS, "enough")
    learner.start("thirds").answer("yes", "yes", "yes")
    assert learner.standing.state == "mastered"


def test_a_mastered_skill_is_reviewed_for_a_few_items(learner):
    learner.start().answer("yes", "yes", "yes")
    before = Room.objects.get().last_seq
    learner.start().answer("no", "no", "yes", "yes")
    assert (learner.run.ending, learner.standing.state) == ("reviewed", "mastered")
    assert screen.opening_place(Room.objects.get()) == before


def test_a_sitting_is_resumed_or_gives_way_to_another(learner):
    run = learner.start().answer("yes").run
    assert learner.start().run == run
    assert learner.start("thirds").run.skill.key == "thirds"
    assert Room.objects.count() == 1


@pytest.mark.parametrize(
    ("answers", "ending", "state"),
    [("yes yes yes", "tested", "mastered"), ("no", "learning", "learning"), ("yes no yes", "learning", "learning")],
)
def test_the_probe_follows_the_rule_and_gives_nothing_away(learner, answers, ending, state):
    learner.start(purpose="probe").answer(*answers.split())
    assert (learner.run.ending, learner.standing.state) == (ending, state)
    assert not learner.said("hint", "content", "solution", "example", "feedback")
    with pytest.raises(Refused):
        learner.start(purpose="probe")


def test_a_stopped_probe_resumes_at_the_same_part(learner, client):
    learner.start(purpose="probe").answer("yes")
    runs.cancel(learner.room)
    client.force_login(learner.user)
    client.post(reverse("again", args=[learner.room.pk]), {"resume": ""})
    assert learner.run.state.step == "halves:p_understand"
    assert learner.answer("yes", "yes").standing.state == "mastered"


def test_a_provisional_grade_pauses_the_probe_and_practice_goes_round_it(learner, sorted_as):
    sorted_as(sure=False)
    assert learner.start(purpose="probe").answer("yes").run.ending == "waiting"
    with pytest.raises(Refused, match="still to check"):
        learner.start(purpose="probe")
    learner.start("thirds").answer("yes", "yes", "yes")
    assert learner.run.ending == "waiting"
    assert len(set(learner.said("question"))) == 4
    assert not Evidence.objects.exists()


def test_certainty_goes_with_the_answer_in_any_room_of_the_class(learner, client):
    assignment = assignments_of([learner.offering]).get(activity__title="Halves")
    learner.room, learner.skill = assigning.join(assignment, learner.user), learner.offering.course.skills.first()
    client.force_login(learner.user)
    assert b'id="certainty"' in client.get(learner.room.get_absolute_url()).content
    assert learner.answer("no", certainty="sure").standing.mistaken
    learner.offering.closed = True
    learner.offering.save()
    assert b'id="certainty"' not in client.get(learner.room.get_absolute_url()).content


def test_an_assignment_shows_the_solution_at_the_fourth_failure_across_runs(learner):
    learner.room = assigning.join(assignments_of([learner.offering]).get(activity__title="Thirds"), learner.user)
    assert not learner.answer("no", "no", "no").said("solution")
    runs.cancel(learner.room)
    assigning.begin(learner.room, learner.user)
    assert learner.answer("no").said("solution", "question")[-2:] == ["The solution to t1.", "Is t1 so?"]


def test_the_room_is_no_room_for_talking(learner, teacher, client):
    room = learner.start().answer("yes").room
    for user in (learner.user, teacher):
        client.force_login(user)
        assert client.get(room.get_absolute_url()).status_code == 200
        for name in ("room-about", "fork-room", "join-room", "leave-room"):
            assert client.post(reverse(name, args=[room.pk])).status_code == 404
        assert str(room.pk) not in client.get(reverse("rooms"), {"show": "taught"}).text
        for command in ("/activity halves", "/title new"):
            with pytest.raises(Refused):
                commands.obey(Seat(user, room.pk), command)
    seat = Seat(learner.user, room.pk)
    assert not partners.offered(seat)
    with pytest.raises(Refused, match="map"):
        assessing.request(seat)
    with pytest.raises(Http404):
        Seat(Learner(learner.offering).user, room.pk)


@pytest.mark.parametrize("how", ["closed", "left"])
def test_the_room_closes_with_the_course_or_on_leaving_the_class(learner, teacher, how):
    learner.start()
    if how == "closed":
        teacher.offerings.update(closed=True)
    else:
        learner.user.enrolments.update(status="inactive")
    with pytest.raises(Http404):
        Seat(learner.user, learner.room.pk)
    with pytest.raises(Refused):
        learner.start()
    assert Seat(teacher, learner.room.pk).teaches
