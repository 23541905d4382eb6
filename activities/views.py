from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from activities import access, format, publishing
from activities.forms import SourceForm
from people.access import SignedIn, teachers_only


def with_lines(problems: Sequence[format.Problem], source: str) -> list[tuple[format.Problem, str]]:
    lines = dict(enumerate(source.split("\n"), 1))
    return [(problem, lines.get(problem.line, "").strip()) for problem in problems]


@teachers_only
def upload(request: SignedIn, slug: str | None = None) -> HttpResponse:
    activity = get_object_or_404(access.editable_by(request.user), slug=slug) if slug else None
    form = SourceForm(initial={"source": activity and activity.published and activity.published.source})
    problems = []
    if request.method == "POST" and (form := SourceForm(request.POST, request.FILES)).is_valid():
        source = form.cleaned_data["source"]
        try:
            version = publishing.publish(source, owner=request.user, activity=activity)
        except publishing.InvalidActivity as invalid:
            # The text comes back in the box, so that it can be mended here.
            form, problems = SourceForm(initial={"source": source}), with_lines(invalid.reading.errors, source)
        else:
            messages.success(request, _("Version %d is published.") % version.number)
            return redirect(version.activity)
    return render(request, "activities/upload.html", {"form": form, "activity": activity, "problems": problems})


@teachers_only
def download(request: SignedIn, slug: str) -> HttpResponse:
    activity = get_object_or_404(access.visible_to(request.user), slug=slug)
    assert activity.published is not None
    headers = {"Content-Disposition": content_disposition_header(True, f"{slug}.yaml")}
    return HttpResponse(activity.published.source, content_type="application/yaml; charset=utf-8", headers=headers)
