"""A learner's record when a guest is merged into them, and when some of their work is exported or erased."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from mastery import records
from mastery.models import Course, Evidence, Mastery
from people.access import classes_taught_by
from people.models import User
from rooms.courses import evidence
from rooms.models import Answer


def before_merging(guest: User, student: User) -> None:
    """Where both have a row, the student's is the one that stays. So it takes what is worth keeping of the guest's."""
    records.hold([guest.pk, student.pk])
    for skill, level in guest.masteries.exclude(declared="").values_list("skill", "declared"):
        student.masteries.filter(skill=skill, declared="").update(declared=level)
    for earned in guest.completions.filter(withdrawn=False):
        student.completions.filter(
            Q(withdrawn=True) | Q(completed__gt=earned.completed), course=earned.course_id
        ).delete()


def after_merging(student: User) -> None:
    taken = Q(offerings__school_class__enrolments__student=student) | Q(pk__in=student.evidence.values("skill__course"))
    for course in Course.objects.filter(taken).distinct():
        evidence.rebuild(course, learner=student)


def states_reached_by(actor: User, student: User) -> QuerySet[Mastery]:
    """Those in the courses that the student takes, or has answered in, with this teacher."""
    if actor.is_superuser:
        return student.masteries.all()
    taught = classes_taught_by(actor)
    courses = Course.objects.filter(offerings__school_class__in=taught.filter(enrolments__student=student))
    answered = student.evidence.filter(school_class__in=taught).values("skill")
    return student.masteries.filter(Q(skill__course__in=courses) | Q(skill__in=answered))


def keep_aid(answers: QuerySet[Answer]) -> None:
    """Before a classmate's answers are erased, since those may be the only sign that these were aided."""
    aided = Evidence.objects.filter(answer_id__in=answers.values("pk"), aided=True, superseded=False)
    Answer.objects.filter(pk__in=aided.values("answer_id")).update(aided=True)


def after_erasing(student: User, states: Collection[Mastery]) -> None:
    """Each of these states goes, unless another class still has a use for it."""
    records.hold([student.pk])
    still_taken = Course.objects.filter(offerings__school_class__enrolments__student=student)
    unused = student.masteries.exclude(skill__course__in=still_taken).exclude(
        skill__in=student.evidence.values("skill")
    )
    unused.filter(pk__in=[state.pk for state in states]).delete()
    records.refold({(student.pk, state.skill_id) for state in states})
