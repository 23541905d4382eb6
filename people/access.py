"""Who may open the admin, and which classes they see."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Exists, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.cache import never_cache

from people.models import Enrolment, SchoolClass, SiteSettings, User

View = Callable[..., HttpResponseBase]


class SignedIn(HttpRequest):
    user: User


def _only(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @never_cache
        @login_required
        @wraps(view)
        def guarded(request: SignedIn, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not allowed(request.user):
                raise Http404
            return view(request, *args, **kwargs)

        return guarded

    return decorate


administrators_only = _only(lambda user: user.is_superuser)
teachers_only = _only(lambda user: user.teaches)
staff_only = _only(lambda user: user.is_staff)


def classes_taught_by(user: User) -> QuerySet[SchoolClass]:
    if not user.teaches:
        return SchoolClass.objects.none()
    return SchoolClass.objects.filter(Q(private=False) if user.is_superuser else Q(teachers=user))


def classes_reported_to(user: User) -> QuerySet[SchoolClass]:
    """Those whose results they may read and export."""
    if not user.is_staff:
        return SchoolClass.objects.none()
    granted = Q(pk__in=user.classes_reported.values("pk"))
    return SchoolClass.objects.filter(granted | Q(pk__in=classes_taught_by(user).values("pk")))


def _enrolled(user: User | int) -> QuerySet[SchoolClass]:
    return SchoolClass.objects.filter(enrolments__student=user, enrolments__status=Enrolment.Status.ACTIVE)


def classes_attended_by(user: User) -> QuerySet[SchoolClass]:
    return _enrolled(user).filter(private=False)


def classes_studied_in(user: User) -> QuerySet[SchoolClass]:
    """Those that they attend and, while they may learn alone, their private ones."""
    return _enrolled(user) if user.teaches else classes_of_student(user.pk)


def classes_of_student(student_id: int) -> QuerySet[SchoolClass]:
    allowed = Exists(SiteSettings.objects.filter(learning_alone=True))
    return _enrolled(student_id).filter(Q(private=False) | Q(allowed))
