"""A class's course, and an activity's paths."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from activities.access import visible_to
from mastery.models import Offering
from people.access import SignedIn, classes_taught_by, teachers_only


@teachers_only
def offering(request: SignedIn, offering_id: int) -> HttpResponse:
    found = get_object_or_404(Offering, pk=offering_id, school_class__in=classes_taught_by(request.user))
    return render(request, "base.html", {"offering": found})


@teachers_only
def activity_paths(request: SignedIn, slug: str) -> HttpResponse:
    return render(request, "base.html", {"activity": get_object_or_404(visible_to(request.user), slug=slug)})
