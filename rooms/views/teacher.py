"""The admin's pages for opening activities to students."""

import segno
from django.core.paginator import Paginator
from django.db.models import Count, F
from django.http import HttpResponse, HttpResponseBadRequest
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from activities import publishing
from activities.access import editable_by, visible_to
from activities.versions import why_unavailable
from activities.views import with_lines
from codeexec import sandbox
from people.access import SignedIn, teachers_only
from rooms import assigning
from rooms.access import assignments_taught_by
from rooms.models import Assignment, Membership, latest_status


@teachers_only
def studio(request: SignedIn) -> HttpResponse:
    activities = visible_to(request.user).annotate(
        steps=Count("published__sections__steps"), has_scripts=F("published__has_scripts")
    )
    page = Paginator(activities.order_by("-created"), 60).get_page(request.GET.get("page"))
    return render(request, "rooms/studio.html", {"page": page, "no_sandbox": sandbox.problem()})


@teachers_only
def activity(request: SignedIn, slug: str) -> HttpResponse:
    found = get_object_or_404(visible_to(request.user), slug=slug)
    assert found.published is not None
    links = assignments_taught_by(request.user).filter(activity=found).annotate(joined=Count("rooms__memberships"))
    context = {
        "activity": found,
        "editable": editable_by(request.user).filter(pk=found.pk).exists(),
        "unavailable": why_unavailable(found),
        "modes": Assignment.Mode.choices,
        "page": Paginator(links.order_by("-created"), 20).get_page(request.GET.get("page")),
        "sections": found.published.sections.prefetch_related("steps"),
        "problems": with_lines(publishing.read(found.published.source).warnings, found.published.source),
    }
    return render(request, "rooms/activity.html", context)


@teachers_only
@require_POST
def assign(request: SignedIn, slug: str) -> HttpResponse:
    found = get_object_or_404(visible_to(request.user), slug=slug)
    mode = request.POST.get("mode", "")
    if mode not in Assignment.Mode.values:
        return HttpResponseBadRequest()
    return redirect("assignment", assigning.assign(found, request.user, mode).code)


@teachers_only
def assignment(request: SignedIn, code: str) -> HttpResponse:
    found = get_object_or_404(assignments_taught_by(request.user), code=code)
    if request.method == "POST":
        found.closed = bool(request.POST.get("closed"))
        found.save(update_fields=["closed"])
        return redirect("assignment", code)
    members = (
        Membership.objects.filter(room__assignment=found).select_related("user").annotate(status=latest_status("room"))
    )
    link = request.build_absolute_uri(found.get_absolute_url())
    context = {
        "assignment": found,
        "link": link,
        "qr": segno.make(link, micro=False).svg_inline(omitsize=True, light="#fff", border=2),
        "local_only": split_domain_port(request.get_host())[0] in ("127.0.0.1", "localhost", "[::1]"),
        "page": Paginator(members.order_by("user__name", "pk"), 100).get_page(request.GET.get("page")),
    }
    return render(request, "rooms/assignment.html", context)
