"""A student's way into a class."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from people import throttle
from people.access import classes_taught_by
from people.classes import enrolling
from people.codes import tidy
from people.forms import GuestForm
from people.guests import sign_in_guest
from people.models import Enrolment, SchoolClass, User
from people.signing_in.codes import student_with

MOST_JOINERS = 2_000


def page_for(typed_code: str) -> str | None:
    """The address for a class code or a student's own. Call it inside `throttle.guess`."""
    code = tidy(typed_code)
    if SchoolClass.objects.filter(code=code).exists():
        return reverse("join-class", args=[code])
    return reverse("personal-link", args=[code]) if student_with(code) else None


def enter(request: HttpRequest, school_class: SchoolClass) -> HttpResponse | None:
    """None once the person is active in the class, or teaches it. Until then, the page to show."""
    user = request.user if isinstance(request.user, User) else None
    if user and classes_taught_by(user).filter(pk=school_class.pk).exists():
        return None
    enrolment = school_class.enrolments.filter(student=user).first() if user else None
    if enrolment and enrolment.status == Enrolment.Status.ACTIVE:
        return None
    closed = _why_closed(school_class, user, enrolment)
    by_name = not (closed or enrolment) and school_class.joining != SchoolClass.Joining.PERSONAL
    form = GuestForm(request.POST if request.method == "POST" else None, label_suffix="")
    if request.method == "POST" and by_name and (user or form.is_valid()):
        with transaction.atomic():
            enrolment = enrolling.join(school_class, user or sign_in_guest(request, form.cleaned_data["name"]))
        return None if enrolment.status == Enrolment.Status.ACTIVE else redirect(request.get_full_path())
    context = {
        "school_class": school_class,
        "closed": closed,
        "waiting": enrolment and not closed,
        "by_name": by_name,
        "form": form,
        "join_path": request.path,
    }
    return render(request, "people/enter.html", context)


def _why_closed(school_class: SchoolClass, user: User | None, enrolment: Enrolment | None) -> str | None:
    if school_class.archived:
        return _("This class has ended, so nobody new can join.")
    if user and user.is_staff:
        return _("You are signed in as staff. Sign out to join as a student.")
    if enrolment:
        inactive = enrolment.status == Enrolment.Status.INACTIVE
        return _("You are not in this class. Ask your teacher to let you in.") if inactive else None
    if school_class.enrolments.filter(on_roster=False).count() >= MOST_JOINERS:
        return _("This class is full. Ask your teacher for a personal code.")
    return None


@never_cache
def join_class(request: HttpRequest, code: str) -> HttpResponse:
    school_class = throttle.guess(request, SchoolClass.objects.filter(code=tidy(code)).first)
    if not school_class:
        return render(request, "people/no_class.html", status=404)
    return enter(request, school_class) or redirect(school_class if request.user.is_staff else "home")


@never_cache
def still_waiting(request: HttpRequest, class_id: int) -> HttpResponse:
    if not request.user.is_authenticated:
        raise Http404
    waiting = Enrolment.objects.filter(student=request.user, school_class=class_id, status=Enrolment.Status.WAITING)
    return JsonResponse({"waiting": waiting.exists()})
