"""A teacher's page for one student, and the sheet of cards."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from people import merging
from people.access import SignedIn, teachers_only
from people.classes import enrolling, forms
from people.classes.sharing import Shared
from people.classes.views import taught
from people.codes import grouped
from people.models import Enrolment, Role
from people.signing_in import codes


def _way_in(request: SignedIn, code: str) -> Shared:
    return Shared(request, reverse("personal-link", args=[code]), grouped(code))


@teachers_only
def student(request: SignedIn, class_id: int, student_id: int) -> HttpResponse:
    school_class = taught(request, class_id)
    enrolment = get_object_or_404(school_class.enrolments.select_related("student"), student=student_id)
    pupil, do = enrolment.student, request.POST.get("do")
    active = enrolment.status == Enrolment.Status.ACTIVE
    # Staff can be on a roster, and a colleague must not get into their account that way.
    managed = active and not pupil.is_staff
    rename = forms.RenameForm(request.POST if do == "rename" else None, initial={"name": pupil.name}, label_suffix="")
    merge = forms.MergeForm(enrolment, request.POST if do == "merge" else None, label_suffix="")
    context = {"school_class": school_class, "enrolment": enrolment, "student": pupil, "managed": managed}
    match do:
        case "rename" if not pupil.is_staff:
            if rename.is_valid():
                enrolling.rename(enrolment, request.user, rename.cleaned_data["name"])
                return redirect(school_class)
        case "merge" if pupil.is_guest:
            if merge.is_valid():
                into = merge.cleaned_data["into"]
                merging.merge(pupil, into, request.user, class_id)
                messages.success(request, _("The guest's work now belongs to %(name)s.") % {"name": into})
                return redirect("class-student", class_id, into.pk)
        case "new-device" if managed:
            context["device"] = _way_in(request, codes.for_new_device(enrolment, request.user))
        case "replace-code" if managed and enrolment.on_roster:
            enrolling.replace_code(enrolment, request.user)
            messages.success(request, _("The old card no longer works. Print the new one."))
            return redirect(request.path)
        case "roster" if managed:
            enrolling.put_on_roster(school_class.enrolments.filter(student=pupil), request.user)
            return redirect(request.path)
        case "deactivate":
            enrolling.deactivate(enrolment, request.user)
            return redirect(school_class)
        case "reactivate":
            enrolling.reactivate(enrolment, request.user)
            return redirect(school_class)
        case str():
            return HttpResponseBadRequest(_("That cannot be done for this student. Go back and reload the page."))
    if managed and enrolment.personal_code:
        context["card"] = _way_in(request, enrolment.personal_code)
    return render(request, "people/student.html", context | {"rename": rename, "merge": merge})


@teachers_only
def cards(request: SignedIn, class_id: int, student_id: int | None = None) -> HttpResponse:
    school_class = taught(request, class_id)
    enrolling.ensure_personal_codes(school_class)
    listed = school_class.enrolments.filter(status=Enrolment.Status.ACTIVE, student__role=Role.STUDENT)
    if student_id:
        listed = listed.filter(student=student_id)
    sheet = [
        (enrolment.student, _way_in(request, enrolment.personal_code))
        for enrolment in listed.select_related("student").order_by("student__name", "pk")
        if enrolment.personal_code
    ]
    return render(request, "people/cards.html", {"school_class": school_class, "cards": sheet})
