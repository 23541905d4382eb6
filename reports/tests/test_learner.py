import random
import uuid
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from mastery import records
from mastery.models import Completion, Skill
from mastery.tests.building import MISCONCEPTION, small_course
from people.models import Role, SchoolClass, User
from reports.learner.layout import NARROW, WIDE, lay_out
from rooms import answering, assigning, runs, turns
from rooms.access import Seat
from rooms.courses import guiding, practice
from rooms.courses.offering import assignments_of, offer
from rooms.models import Answer


class Learner:
    def __init__(self, teacher):
        self.teacher, self.user = teacher, User.objects.create(username="learner", name="First student")
        self.offering = offer(small_course(teacher), self.enrol(teacher), teacher)
        self.halves, self.thirds = self.offering.course.skills.all()
        self.links = {each.activity.title: each for each in assignments_of([self.offering])}

    def enrol(self, teacher):
        school_class = SchoolClass.objects.create(name=f"Class of {teacher}")
        school_class.teachers.add(teacher)
        school_class.enrolments.create(student=self.user)
        return school_class

    def answer(self, room, *texts):
        for text in texts:
            run = room.runs.latest("pk")
            answering.save(Seat(self.user, room.pk), run.pk, run.revision, uuid.uuid4(), text)
            turns.apply_waiting(run.pk)

    def play(self, title, *texts):
        self.answer(assigning.join(self.links[title], self.user), *texts)

    def mix_up(self, text):
        """Makes their wrong answer one that showed a misconception."""
        Answer.objects.filter(score=0).update(text=text, bucket="bigger_is_more")
        self.halves.evidence.filter(score=0).update(misconception=MISCONCEPTION)
        records.refold([(self.user.pk, self.halves.pk)])

    def next(self):
        return guiding.next_step(guiding.map_of(self.offering, self.user))

    def client(self, user=None):
        client = Client()
        client.force_login(user or self.user)
        return client

    def page(self, name, *args, user=None):
        response = self.client(user).get(reverse(name, args=args))
        assert response.status_code == 200
        return response.text

    def skill_page(self):
        return self.page("my-skill", self.offering.pk, self.halves.pk)

    def declare(self, level):
        url = reverse("declare", args=[self.offering.pk, self.halves.pk])
        return self.client().post(url, {"level": level}, follow=True).text


@pytest.fixture
def learner(teacher):
    return Learner(teacher)


def test_the_next_step_leads_from_the_first_activity_to_the_certificate(learner):
    assert learner.next()[:2] == ("activity", "Halves")
    learner.play("Halves", *["yes"] * 3)
    assert "Carry on" in learner.next().why
    learner.play("Halves", *["yes"] * 5)
    assert learner.next()[:2] == ("activity", "Thirds")
    learner.play("Thirds", "yes", "no", "yes", "yes")
    assert learner.next()[:2] == ("practice", "Thirds")
    room = practice.start(learner.offering, learner.user, learner.thirds)
    while room.runs.filter(status="playing").exists():
        learner.answer(room, "yes")
    assert learner.next().do == "certificate"
    assert "See your certificate" in learner.page("my-course", learner.offering.pk)
    assert "You know 2 of 2 skills." in learner.page("home")
    learner.answer(practice.start(learner.offering, learner.user, learner.halves), "no", "no")
    assert learner.next()[:2] == ("practice", "Halves")
    runs.cancel(room)
    assert learner.next()[:2] == ("review", "Halves")
    assert "Time to review" in learner.page("my-course", learner.offering.pk)


def test_a_required_activity_comes_before_an_extra_skill_and_a_shut_one_says_why(learner):
    learner.answer(practice.start(learner.offering, learner.user, learner.halves), *["yes"] * 3)
    assert learner.next()[:2] == ("activity", "Halves")
    assignments_of([learner.offering]).update(opens=timezone.now() + timedelta(days=1))
    learner.answer(practice.start(learner.offering, learner.user, learner.thirds), *["yes"] * 3)
    step = learner.next()
    assert step.do == "rest" and "This opens on" in step.why


def test_the_home_page_repeats_only_an_activity_with_its_own_date(learner):
    assert "Fractions" in learner.page("home") and "Halves" not in learner.page("home")
    assigning.change(learner.links["Halves"], learner.teacher, due=timezone.now() + timedelta(days=1))
    assert "Halves" in learner.page("home")


def test_a_level_is_declared_only_before_evidence(learner):
    assert "Choose one of the three levels." in learner.declare("expert")
    learner.declare("high")
    assert learner.next().do == "probe"
    learner.answer(practice.start(learner.offering, learner.user, learner.halves, "probe"), "yes")
    assert "part of the way through" in learner.next().why
    assert "Carry on testing out" in learner.skill_page()
    assert "your answers now show your level" in learner.declare("low")
    assert learner.user.masteries.get().declared == "high"


def test_a_skill_explains_each_answer_and_gives_nothing_away(learner):
    learner.play("Halves", "yes", "no", "yes", "yes")
    learner.mix_up("<b>bigger</b>")
    page = learner.skill_page()
    told = ["Added to the streak.", "since it came after help", "The streak went back", "Is q1 so?"]
    assert sorted(told, key=page.index) == told
    assert "&lt;b&gt;bigger" in page and "Worth a second look" in page
    for secret in ("bigger_is_more", MISCONCEPTION, "The solution", "Is q4 so?", "/admin/review/"):
        assert secret not in page


def test_a_provisional_answer_is_shown_as_waiting(learner):
    learner.play("Halves", "yes")
    Answer.objects.update(provisional=True)
    learner.halves.evidence.update(superseded=True)
    page = learner.skill_page()
    assert "Waiting for a teacher" in page and "Added to the streak" not in page


def test_a_teacher_reads_only_the_answers_given_in_their_own_class(learner):
    learner.play("Halves", "no")
    learner.mix_up("bigger")
    review = reverse("review-answer", args=[Answer.objects.get().pk])
    page = learner.page("student-skill", learner.offering.pk, learner.user.pk, learner.halves.pk, user=learner.teacher)
    assert review in page and MISCONCEPTION in page and "/practise/" not in page
    other = User.objects.create(username="other", role=Role.TEACHER)
    theirs = offer(learner.offering.course, learner.enrol(other), other)
    page = learner.page("student-skill", theirs.pk, learner.user.pk, learner.halves.pk, user=other)
    assert "An answer in another class" in page and review not in page and "bigger" not in page


def test_a_certificate_has_the_version_and_the_local_date_until_it_is_withdrawn(learner, settings):
    learner.play("Halves", *["yes"] * 8)
    settings.TIME_ZONE = "Pacific/Auckland"
    Completion.objects.update(completed=datetime(2026, 7, 1, 20, tzinfo=UTC))
    pk = Completion.objects.get().pk
    page = learner.page("certificate", pk)
    assert all(part in page for part in ("First student", "Fractions", "2 July 2026", f"{pk:06}", "<dd>1</dd>"))
    Completion.objects.update(withdrawn=True)
    page = learner.page("certificate", pk, user=learner.teacher)
    assert "Certificate withdrawn" in page and "has completed" not in page


def test_more_skills_and_answers_need_no_more_queries(learner):
    def queries():
        counts = []
        for name, args in [("home", []), ("my-course", [learner.offering.pk])]:
            with CaptureQueriesContext(connection) as made:
                learner.page(name, *args)
            counts.append(len(made))
        with CaptureQueriesContext(connection) as made:
            learner.skill_page()
        return [*counts, len(made)]

    learner.play("Halves", "no")
    queries()
    before = queries()
    learner.play("Halves", "yes", "no", "yes", "no")
    learner.play("Thirds", "no")
    terms = {"course": learner.offering.course, "threshold": 0.8, "prerequisites": ["halves"]}
    Skill.objects.bulk_create(Skill(key=f"s{n}", title="<i>", position=n + 2, **terms) for n in range(20))
    assert queries() == before
    assert "<i>" not in learner.page("my-course", learner.offering.pk)


@pytest.mark.parametrize("size", [WIDE, NARROW])
def test_cards_never_overlap_and_lines_go_down_between_them(size):
    chance = random.Random(1)
    for _ in range(60):
        keys = [str(number) for number in range(chance.randint(1, 16))]
        needs = {key: chance.sample(keys[:at], min(at, chance.randint(0, 3))) for at, key in enumerate(keys)}
        chance.shuffle(keys)
        layout = lay_out({key: "word " * chance.randint(1, 20) for key in keys}, needs, size)
        cards = layout.cards
        assert set(cards) == set(keys)
        assert all(cards[each].row < cards[key].row for key in keys for each in needs[key])
        for one, other in combinations(cards.values(), 2):
            assert one.y + one.height < other.y or one.x + one.width < other.x
        for x, y in [point for line in layout.lines for point in line.points[1:]]:
            assert 0 < x < layout.width
            assert not any(c.x <= x <= c.x + c.width and c.y <= y <= c.y + c.height for c in cards.values())
