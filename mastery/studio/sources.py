"""The page on which a teacher adds and removes a course's sources."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop
from django.views.decorators.http import require_POST

from mastery.sources import limits, reading, storing
from mastery.studio.editing import editable
from people import audit
from people.access import SignedIn, teachers_only

PASSAGES_SHOWN = 3


class SourceForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Document"), widget=forms.FileInput({"accept": ",".join(reading.SUFFIXES)})
    )


@teachers_only
def listed(request: SignedIn, slug: str) -> HttpResponse:
    course = editable(request, slug)
    form = SourceForm()
    if request.method == "POST" and (form := SourceForm(request.POST, request.FILES)).is_valid():
        file = form.cleaned_data["file"]
        try:
            limits.check_size(file.size)
            source = storing.add(course, reading.read(file.name, file.read()))
        except reading.Unreadable as error:
            form.add_error("file", str(error))
        else:
            audit.record(request.user, gettext_noop("Added a source"), detail=f"{course}: {source}")
            messages.success(request, _("“%s” is ready.") % source)
            return redirect("course-sources", slug)
    form.fields["file"].help_text = _(
        "PDF, Word, PowerPoint, Markdown or text, up to %(megabytes)d MB and %(pages)d pages. "
        "It replaces a source of the same name."
    ) % {"megabytes": limits.MAX_MEGABYTES, "pages": limits.MAX_PAGES}
    sources = [(source, source.passages.all()[:PASSAGES_SHOWN]) for source in course.sources.all()]
    return render(request, "courses/sources.html", {"course": course, "form": form, "sources": sources})


@teachers_only
@require_POST
def remove(request: SignedIn, slug: str) -> HttpResponse:
    course = editable(request, slug)
    if source := course.sources.filter(name=request.POST.get("name", "").replace("\0", "")).first():
        source.delete()
        audit.record(request.user, gettext_noop("Removed a source"), detail=f"{course}: {source}")
        messages.success(request, _("“%s” is removed.") % source)
    return redirect("course-sources", slug)
