"""A class that takes the small course, and the checks that its records must always pass."""

import uuid

from django.db import transaction

from mastery import publishing, records
from mastery.models import Evidence, Mastery
from mastery.tests.building import small_course
from people.models import SchoolClass, User
from rooms import assigning
from rooms.access import Seat
from rooms.courses import evidence
from rooms.courses.offering import offer
from rooms.live import marking
from rooms.models import Answer
from rooms.tests.conftest import Student


class Player(Student):
    def __init__(self, room, user):
        self.user, self.room = user, room
        self.seat = Seat(user, self.room.pk)

    def says(self, *texts):
        return [self.play(text) for text in texts]

    def work(self):
        for answer in self.run.answers.filter(status="waiting").exclude(asked_in=""):
            marking.mark_waiting(answer.pk)
        super().work()


class Lessons:
    def __init__(self, teacher, course=None, offered=True):
        self.teacher, self.course = teacher, course or small_course(teacher)
        self.school_class = SchoolClass.objects.create(name=f"Class {SchoolClass.objects.count()}")
        self.school_class.teachers.add(teacher)
        self.activities = {part.activity.slug: part.activity for part in self.course.parts.all()}
        if offered:
            self.offer()

    def offer(self, due=None):
        self.offering = offer(self.course, self.school_class, self.teacher, due)

    def enrol(self, user=None):
        user = user or User.objects.create(username=str(uuid.uuid4()), name="A student", is_guest=True)
        self.school_class.enrolments.create(student=user)
        return user

    def assignment(self, slug="halves"):
        return self.offering.assignments.get(activity__slug=slug)

    def assign(self, mode, slug="halves", **terms):
        return assigning.assign(self.activities[slug], self.teacher, mode, school_class=self.school_class, **terms)

    def player(self, assignment=None, user=None):
        user = user or self.enrol()
        return Player(assigning.join(assignment or self.assignment(), user), user)

    def edit(self, change):
        self.course.refresh_from_db()
        change(self.course.draft)
        return publishing.publish(self.course, self.teacher)

    def score(self, bucket, score, step="halves:q1"):
        identity = str(self.course.items.get(step__key=step).identity)
        self.edit(lambda draft: draft["activities"][0].update(scores={identity: {bucket: score}}))


def state(user, key="halves"):
    return user.masteries.get(skill__key=key).state


def shown(user):
    standing = user.evidence.filter(superseded=False).order_by("answer_id")
    return list(standing.values_list("score", "aided"))


def snapshot():
    pieces = Evidence.objects.filter(superseded=False).order_by("answer_id", "item")
    states = Mastery.objects.filter(answers__gt=0).order_by("learner", "skill")
    return (
        list(pieces.values_list("answer_id", "item", "learner", *records.READ)),
        list(states.values_list("learner", "skill", *records.KEPT)),
        list(Answer.objects.order_by("pk").values_list("score")),
    )


def assert_consistent(course):
    """Each state is the fold over its evidence, and starting again from the answers gives the same."""
    for stored in Mastery.objects.all():
        folded = records.standing(stored.learner_id, stored.skill_id)
        assert [getattr(stored, name) for name in records.KEPT] == [getattr(folded, name) for name in records.KEPT]
    before, rows = snapshot(), Evidence.objects.count()
    with transaction.atomic():
        evidence.rebuild(course)
        assert Evidence.objects.count() == rows
        Evidence.objects.all().delete()
        Mastery.objects.filter(declared="").delete()
        evidence.rebuild(course)
        assert snapshot() == before
        transaction.set_rollback(True)
