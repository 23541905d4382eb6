"""Making and removing the demonstration class."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import cycle
from random import Random

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from activities.models import Activity
from mastery.models import Completion, Course, Offering
from people.models import SchoolClass, User
from rooms.access import Refused
from rooms.courses import evidence
from rooms.courses.offering import assignments_of, offer
from rooms.demo.minds import KINDS
from rooms.demo.playing import Learner
from rooms.models import Room

NAME = "Demonstration class (simulated)"
PREFIX = "simulated:"  # No form accepts a colon in a username, so no real account has this.
MOST_LEARNERS = 200
BEGAN, DUE = timedelta(weeks=5), timedelta(days=6)  # before today


def learners() -> QuerySet[User]:
    return User.objects.filter(username__startswith=PREFIX)


def why_unplayable(activity: Activity) -> str | None:
    version = activity.published
    if version and (version.has_scripts or "the-llms-response" in version.source):
        return f"“{activity}” needs a script or a model to take a turn, so it cannot be simulated."
    return None


@transaction.atomic
def open_class(course: Course, teacher: User, size: int) -> Offering:
    if learners().exists():
        raise Refused("There is already a demonstration class. Take it away first, with --remove.")
    for part in course.parts.select_related("activity__published"):
        if reason := why_unplayable(part.activity):
            raise Refused(reason)
    now = timezone.now()
    # Its learners are given no personal code, so there is no way in.
    school_class = SchoolClass.objects.create(name=NAME, joining=SchoolClass.Joining.PERSONAL, created=now - BEGAN)
    school_class.teachers.add(teacher)
    chance = Random(0)
    for number in range(1, size + 1):
        label = str(number).zfill(max(2, len(str(size))))
        user = User.objects.create(
            username=PREFIX + label,
            name=f"Simulated learner {label}",
            number=f"SIM-{label}",
            password=make_password(None),
            is_active=False,
        )
        details = {"Campus": chance.choice(["North", "South"]), "Group": chance.choice("ABC")}
        school_class.enrolments.create(student=user, on_roster=True, details=details, created=now - BEGAN)
    offering = offer(course, school_class, teacher, due=now - DUE)
    offering.created = now - BEGAN
    offering.save(update_fields=["created"])
    school_class.assignments.update(created=now - BEGAN)
    _tell_nobody()
    return offering


def study(offering: Offering) -> Iterator[User]:
    """Gives each learner as they finish. Each has a transaction of their own, so a running site is not held up."""
    by_activity = {each.activity_id: each for each in assignments_of(Offering.objects.filter(pk=offering.pk))}
    assignments = [by_activity[part.activity_id] for part in offering.course.parts.all()]
    now = timezone.now()
    for number, (user, kind) in enumerate(zip(learners().order_by("pk"), cycle(KINDS), strict=False)):
        chance = Random(number)
        until = now - (timedelta(hours=12) if kind.late else DUE + timedelta(days=chance.uniform(0, 18)))
        with transaction.atomic():
            Learner(user, kind, offering, chance, doubted=number % 7 == 1).study(assignments, until)
            # It was dated before its last run had been moved back.
            Completion.objects.filter(learner=user).delete()
            evidence.rebuild(offering.course, offering.school_class, user)
            _tell_nobody()
        yield user


def _tell_nobody() -> None:
    """No browser is in these rooms and no job is wanted, so Redis need not be running."""
    connection.run_on_commit.clear()


@transaction.atomic
def remove() -> int:
    """Gives the number of learners that there were."""
    classes = list(SchoolClass.objects.filter(enrolments__student__in=learners()).distinct())
    for school_class in classes:
        if school_class.enrolments.exclude(student__in=learners()).exists():
            raise Refused(f"“{school_class}” has real students as well, so nothing was removed.")
    rooms = Room.objects.filter(assignment__school_class__in=classes) | Room.objects.filter(school_class__in=classes)
    rooms.delete()
    count = learners().count()
    learners().delete()
    for school_class in classes:
        school_class.offerings.all().delete()
        school_class.assignments.all().delete()
        school_class.delete()
    _tell_nobody()
    return count
