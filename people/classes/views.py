"""A teacher's pages for their classes."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from people.access import SignedIn, classes_taught_by, teachers_only
from people.classes import enrolling, forms, managing
from people.classes.sharing import Shared
from people.models import Enrolment, SchoolClass

Status = Enrolment.Status


def taught(request: SignedIn, class_id: int) -> SchoolClass:
    return get_object_or_404(classes_taught_by(request.user), pk=class_id)


@teachers_only
def classes(request: SignedIn) -> HttpResponse:
    form = forms.NewClassForm(request.POST or None, label_suffix="")
    if form.is_valid():
        return redirect(managing.create(form.cleaned_data["name"], request.user))
    mine = classes_taught_by(request.user).annotate(
        students=Count("enrolments", filter=Q(enrolments__status=Status.ACTIVE)),
        waiting=Count("enrolments", filter=Q(enrolments__status=Status.WAITING)),
    )
    listed = mine.prefetch_related("teachers").order_by("archived", "name")
    return render(request, "people/classes.html", {"classes": listed, "form": form})


def _students(school_class: SchoolClass) -> dict[str, Any]:
    everyone = list(school_class.enrolments.select_related("student").order_by("student__name", "pk"))
    by_status = {status: [each for each in everyone if each.status == status] for status in Status.values}
    return {
        "school_class": school_class,
        "unlisted": any(not each.on_roster for each in by_status["active"]),
    } | by_status


def _invitation(request: SignedIn, school_class: SchoolClass) -> Shared:
    return Shared(request, reverse("join-class", args=[school_class.code]), school_class.code)


@teachers_only
def class_page(request: SignedIn, class_id: int) -> HttpResponse:
    school_class = taught(request, class_id)
    form = forms.StudentForm(request.POST or None, label_suffix="")
    if form.is_valid():
        added = enrolling.add_student(school_class, request.user, **form.cleaned_data)
        messages.success(request, _("%(name)s is on the roster, with a personal code.") % {"name": added.student})
        return redirect(school_class)
    context = {"form": form, "shared": _invitation(request, school_class)}
    return render(request, "people/class.html", context | _students(school_class))


@teachers_only
def projector(request: SignedIn, class_id: int) -> HttpResponse:
    school_class = taught(request, class_id)
    context = {"shared": _invitation(request, school_class), "projected": True}
    return render(request, "people/projector.html", context | _students(school_class))


@teachers_only
def students(request: SignedIn, class_id: int) -> HttpResponse:
    """The list that the class page and the projector keep fresh, and the buttons in it."""
    school_class = taught(request, class_id)
    projected = "projected" in request.GET
    if request.method != "POST":
        return render(request, "people/students.html", {"projected": projected} | _students(school_class))
    # Those who were on screen, so that "all" never lets in somebody whom the teacher has not seen.
    ids = [pk for pk in request.POST.get("who", "").split() if pk.isdecimal() and len(pk) < 18]
    chosen = school_class.enrolments.filter(pk__in=ids)
    match request.GET.get("do"):
        case "approve":
            enrolling.approve(chosen, request.user)
        case "turn-away":
            for enrolment in chosen.filter(status=Status.WAITING):
                enrolling.turn_away(enrolment, request.user)
        case "roster":
            enrolling.put_on_roster(chosen, request.user)
        case _other:
            return HttpResponseBadRequest()
    return redirect("class-projector" if projected else "class", class_id)


@teachers_only
def class_settings(request: SignedIn, class_id: int) -> HttpResponse:
    school_class = taught(request, class_id)
    match request.POST.get("do"):
        case "new-code":
            managing.replace_code(school_class, request.user)
            messages.success(request, _("The old code and link no longer work. Those who have joined stay in."))
            return redirect(school_class)
        case "archive" | "restore" as choice:
            managing.set_archived(school_class, request.user, choice == "archive")
            return redirect(school_class)
    # The form gets a copy, since it writes even a refused change into its instance.
    form = forms.ClassForm(request.POST or None, instance=taught(request, class_id), label_suffix="")
    if form.is_valid():
        managing.change(form, request.user)
        return redirect(school_class if classes_taught_by(request.user).filter(pk=class_id) else "classes")
    return render(request, "people/class_settings.html", {"school_class": school_class, "form": form})
