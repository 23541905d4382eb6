"""Bringing a course in, and taking it out, as a zip."""

import tempfile
from functools import partial

from django.contrib import messages
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from activities import access as activities
from activities.models import Activity
from mastery import access, exchange
from mastery.publishing import InvalidCourse
from mastery.studio.forms import ImportForm
from people import audit
from people.access import SignedIn, teachers_only

ERRORS_LISTED = 30


@teachers_only
def bring(request: SignedIn) -> HttpResponse:
    form = ImportForm()
    if request.method == "POST" and (form := ImportForm(request.POST, request.FILES)).is_valid():
        try:
            course = exchange.import_course(
                form.cleaned_data["file"], request.user, left_out=partial(messages.warning, request)
            )
        except InvalidCourse as invalid:
            for error in [_("Nothing was imported."), *invalid.errors[:ERRORS_LISTED]]:
                form.add_error("file", error)
        else:
            messages.success(request, _("Version %d is published.") % 1)
            return redirect(course)
    return render(request, "courses/import.html", {"form": form})


@teachers_only
@require_POST
def take(request: SignedIn, slug: str) -> HttpResponseBase:
    course = get_object_or_404(access.visible_to(request.user), slug=slug)
    outline = course.published.outline if course.published else course.draft
    held = Activity.objects.filter(slug__in=[entry["slug"] for entry in outline["activities"]])
    if withheld := held.exclude(pk__in=activities.visible_to(request.user)).first():
        messages.error(request, _("“%s” is no longer offered to you, so the course cannot be exported.") % withheld)
        return redirect(course)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    exchange.write_zip(file, course)
    file.seek(0)
    audit.record(request.user, gettext_noop("Exported a course"), detail=course.title)
    return FileResponse(file, as_attachment=True, filename=f"{slug}.zip")
