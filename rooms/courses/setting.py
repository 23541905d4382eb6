"""A teacher's pages for setting a course for a class, changing its date and closing it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mastery.access import visible_to
from people.access import SignedIn, classes_taught_by, teachers_only
from people.models import User
from rooms.access import Refused
from rooms.assignment_forms import MomentField
from rooms.courses import offering
from rooms.courses.access import offerings_taught_by


class DueForm(forms.Form):
    due = MomentField(label=gettext_lazy("Due"), required=False)

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        zone = timezone.get_current_timezone_name()
        self.fields["due"].help_text = _("In %(zone)s time. Empty for no due date.") % {"zone": zone}


class OfferForm(DueForm):
    course: forms.Field = forms.ModelChoiceField(
        None, label=gettext_lazy("Course"), to_field_name="slug", empty_label=gettext_lazy("Choose one")
    )
    school_class: forms.Field = forms.ModelChoiceField(
        None, label=gettext_lazy("Class"), empty_label=gettext_lazy("Choose one")
    )
    field_order = ["course", "school_class", "due"]

    def __init__(self, teacher: User, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial)
        fields: dict[str, Any] = self.fields
        ready = visible_to(teacher).filter(archived=False, published__isnull=False)
        self.courses = fields["course"].queryset = ready.order_by(Lower("title"))
        current = classes_taught_by(teacher).filter(archived=False)
        self.classes = fields["school_class"].queryset = current.order_by(Lower("name"))


@teachers_only
def offer(request: SignedIn) -> HttpResponse:
    initial = {"course": request.GET.get("course"), "school_class": request.GET.get("class")}
    form = OfferForm(request.user, request.POST if request.method == "POST" else None, initial)
    if form.is_valid():
        try:
            made = offering.offer(teacher=request.user, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            names = {"course": made.course, "class": made.school_class}
            messages.success(request, _("%(course)s is set for %(class)s.") % names)
            return redirect("offering", made.pk)
    return render(request, "offerings/offer.html", {"form": form})


@teachers_only
def terms(request: SignedIn, offering_id: int) -> HttpResponse:
    found = get_object_or_404(
        offerings_taught_by(request.user).select_related("course", "school_class"), pk=offering_id
    )
    if "closed" in request.POST:
        offering.close(found, request.user, bool(request.POST["closed"]))
        messages.success(request, _("The course is closed.") if found.closed else _("The course is open again."))
        return redirect("offering-terms", found.pk)
    form = DueForm(request.POST if request.method == "POST" else None, {"due": found.due})
    if form.is_valid():
        offering.change_due(found, request.user, form.cleaned_data["due"])
        messages.success(request, _("The due date is changed.") if found.due else _("There is now no due date."))
        return redirect("offering-terms", found.pk)
    given = {each.activity_id: each for each in offering.assignments_of([found])}
    parts = [(part, given.get(part.activity_id)) for part in found.course.parts.select_related("activity")]
    return render(request, "offerings/terms.html", {"offering": found, "form": form, "parts": parts})
