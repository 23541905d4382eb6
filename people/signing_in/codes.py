"""Codes that sign somebody in: on a card, for a new device, or by email."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import gettext_noop

from people.classes import enrolling
from people.codes import new_code, tidy
from people.models import Enrolment, OneTimeCode, Role, User

LIFE = timedelta(minutes=15)


def _digest(code: str, email: str) -> str:
    return salted_hmac("one-time code", f"{tidy(code)} {email.lower()}", algorithm="sha256").hexdigest()


@transaction.atomic
def _issue(user: User, code: str, email: str = "") -> str:
    OneTimeCode.objects.filter(expires__lte=timezone.now()).delete()
    user.one_time_codes.filter(emailed=bool(email)).delete()
    user.one_time_codes.create(digest=_digest(code, email), emailed=bool(email), expires=timezone.now() + LIFE)
    return code


def _live(code: str, email: str = "") -> QuerySet[OneTimeCode]:
    return OneTimeCode.objects.filter(digest=_digest(code, email), expires__gt=timezone.now(), user__is_active=True)


def _spend(codes: QuerySet[OneTimeCode]) -> User | None:
    found = codes.select_related("user").first()
    # Of two requests at once, only one deletes the row.
    return found.user if found and OneTimeCode.objects.filter(pk=found.pk).delete()[0] else None


@transaction.atomic
def for_new_device(enrolment: Enrolment, teacher: User) -> str:
    enrolling.record(teacher, gettext_noop("Made a code for a new device"), enrolment)
    return _issue(enrolment.student, new_code(8))


def for_email(user: User) -> str:
    return _issue(user, get_random_string(8, "0123456789"), user.email)


def student_with(code: str, spend: bool = False) -> User | None:
    """Whose personal or new-device code this is. Teachers see these codes, so they never open a staff account."""
    students = User.objects.filter(role=Role.STUDENT, is_active=True)
    on_card = students.filter(enrolments__personal_code=tidy(code), enrolments__status=Enrolment.Status.ACTIVE)
    if student := on_card.first():
        return student
    one_time = _live(code).filter(user__in=students)
    return _spend(one_time) if spend else students.filter(one_time_codes__in=one_time).first()


def spend_emailed(email: str, code: str) -> User | None:
    return _spend(_live(code, email).filter(emailed=True, user__email__iexact=email))
