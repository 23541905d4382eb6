"""Changes to who is in a class."""

import secrets
from itertools import count

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from people import audit
from people.codes import new_code
from people.models import Enrolment, Role, SchoolClass, User
from people.signals import access_changed

PERSONAL_CODE_LENGTH = 12
Status = Enrolment.Status


def new_personal_code() -> str:
    return new_code(PERSONAL_CODE_LENGTH)


def new_account(name: str, number: str, email: str) -> User:
    """For a student whom a teacher lists. It is not saved, so that a roster's can be saved together."""
    username, password = f"student-{secrets.token_hex(8)}", UNUSABLE_PASSWORD_PREFIX + secrets.token_hex(20)
    return User(username=username, password=password, name=name, number=number, email=email)


@transaction.atomic
def ensure_personal_codes(school_class: SchoolClass) -> None:
    """Give one to each student on the roster who has none."""
    lacking = school_class.enrolments.filter(on_roster=True, personal_code=None, student__role=Role.STUDENT)
    enrolments = list(lacking.select_for_update())
    for enrolment in enrolments:
        enrolment.personal_code = new_personal_code()
    Enrolment.objects.bulk_update(enrolments, ["personal_code"], batch_size=500)


def distinct_name(school_class: SchoolClass, name: str, student: User | None = None) -> str:
    """Numbered if a classmate has it, so that every list and report tells the two apart."""
    others = school_class.enrolments.exclude(student=student).values_list("student__name", flat=True)
    taken = {other.casefold() for other in others}
    names = (name if number == 1 else f"{name[:72]} ({number})" for number in count(1))
    return next(candidate for candidate in names if candidate.casefold() not in taken)


@transaction.atomic
def join(school_class: SchoolClass, student: User) -> Enrolment:
    SchoolClass.objects.select_for_update().get(pk=school_class.pk)  # Namesakes may arrive together.
    status = Status.ACTIVE if school_class.joining == SchoolClass.Joining.OPEN else Status.WAITING
    enrolment, new = school_class.enrolments.get_or_create(student=student, defaults={"status": status})
    if new and student.is_guest:
        student.name = distinct_name(school_class, student.name, student)
        student.save(update_fields=["name"])
    return enrolment


@transaction.atomic
def add_student(school_class: SchoolClass, teacher: User, name: str, number: str = "", email: str = "") -> Enrolment:
    student = new_account(distinct_name(school_class, name), number, email)
    student.save()
    enrolment = school_class.enrolments.create(student=student, on_roster=True, personal_code=new_personal_code())
    record(teacher, gettext_noop("Added a student"), enrolment)
    return enrolment


@transaction.atomic
def approve(enrolments: QuerySet[Enrolment], teacher: User) -> None:
    for enrolment in enrolments.filter(status=Status.WAITING):
        _set_status(enrolment, Status.ACTIVE, teacher, gettext_noop("Approved a student"))


def turn_away(enrolment: Enrolment, teacher: User) -> None:
    _set_status(enrolment, Status.INACTIVE, teacher, gettext_noop("Turned a joiner away"))


def deactivate(enrolment: Enrolment, teacher: User) -> None:
    _set_status(enrolment, Status.INACTIVE, teacher, gettext_noop("Deactivated a student"))


def reactivate(enrolment: Enrolment, teacher: User) -> None:
    _set_status(enrolment, Status.ACTIVE, teacher, gettext_noop("Reactivated a student"))


@transaction.atomic
def _set_status(enrolment: Enrolment, status: str, teacher: User, action: str) -> None:
    enrolment.status = status
    enrolment.save(update_fields=["status"])
    record(teacher, action, enrolment)
    access_changed.send(User, user_id=enrolment.student_id)


@transaction.atomic
def rename(enrolment: Enrolment, teacher: User, name: str) -> None:
    enrolment.student.name = distinct_name(enrolment.school_class, name, enrolment.student)
    enrolment.student.save(update_fields=["name"])
    record(teacher, gettext_noop("Renamed a student"), enrolment)
    access_changed.send(User, user_id=enrolment.student_id)


@transaction.atomic
def put_on_roster(enrolments: QuerySet[Enrolment], teacher: User) -> None:
    """Those who named themselves get a personal code, and are guests no longer."""
    for enrolment in enrolments.filter(on_roster=False, status=Status.ACTIVE, student__role=Role.STUDENT):
        enrolment.on_roster, enrolment.personal_code = True, new_personal_code()
        enrolment.save(update_fields=["on_roster", "personal_code"])
        User.objects.filter(pk=enrolment.student_id).update(is_guest=False)
        record(teacher, gettext_noop("Put a student on the roster"), enrolment)


@transaction.atomic
def replace_code(enrolment: Enrolment, teacher: User) -> None:
    """Whoever used the old code is signed out, and any password that they may have set is gone."""
    enrolment.personal_code = new_personal_code()
    enrolment.save(update_fields=["personal_code"])
    enrolment.student.set_unusable_password()
    enrolment.student.save(update_fields=["password"])
    enrolment.student.one_time_codes.all().delete()
    record(teacher, gettext_noop("Replaced a personal code"), enrolment)
    access_changed.send(User, user_id=enrolment.student_id)


def record(teacher: User, action: str, enrolment: Enrolment) -> None:
    audit.record(teacher, action, subject=enrolment.student, class_id=enrolment.school_class_id)
