"""A teacher's start page, and an activity's page."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from activities import drafts, scripts
from activities.access import may_edit, owned_by, visible_to
from activities.forms import ColleagueForm
from activities.models import Activity
from activities.starters import STARTERS
from activities.studio import shelves
from activities.studio.intake import with_lines
from activities.versions import why_unavailable
from codeexec import running
from people.access import SignedIn, staff_only, teachers_only
from rooms import assigning, overview
from rooms.access import Refused, assignments_taught_by
from rooms.models import Assignment
from rooms.review import queue
from rooms.safety import flags

SHELF_PAGE = 60


@staff_only
def studio(request: SignedIn) -> HttpResponse:
    if not request.user.teaches:
        return redirect("report")
    teacher, search, key = request.user, request.GET.get("q", "").strip(), request.GET.get("shelf", "")
    found = shelves.of(teacher, search)
    context: dict[str, Any] = {
        "shelves": found,
        "search": search,
        "starters": STARTERS.values(),
        "no_sandbox": scripts.problem(),
        "no_back_end": running.problem(),
    }
    if key in found:
        page = Paginator(found[key].activities, SHELF_PAGE).get_page(request.GET.get("page"))
        return render(request, "rooms/studio.html", context | {"shelf": found[key], "shelf_key": key, "page": page})
    sizes = dict.fromkeys(found, 12) if search else {"mine": 12, "library": SHELF_PAGE}
    context["previews"] = [
        (name, found[name].title, Paginator(found[name].activities, size).page(1)) for name, size in sizes.items()
    ]
    if not search:
        links = overview.open_links(teacher)
        in_use = Activity.objects.filter(Q(pk__in=shelves.mine(teacher)) | Q(pk__in=links.values("activity")))
        classes = list(overview.classes_of(teacher))
        context |= {
            "classes": classes,
            "joiners": [each for each in classes if each.waiting],
            "flags": flags.open_for(teacher).count(),
            "review": queue.counts(teacher),
            "held_back": queue.held_back(teacher),
            "links": overview.page_of(links, 8, request.GET.get("page")),
            "stuck": overview.stuck_answers(teacher),
            "unplayable": context["no_sandbox"] and in_use.filter(published__has_scripts=True).count(),
            "unpublished": sorted(shelves.unpublished(teacher), key=lambda entry: not entry[1]),
        }
    return render(request, "rooms/studio.html", context)


@teachers_only
def activity(request: SignedIn, slug: str) -> HttpResponse:
    if request.method == "POST":
        return _delete(request, slug)
    links = assignments_taught_by(request.user).filter(activity__slug=slug)
    visible = visible_to(request.user).filter(slug=slug).first()
    # A teacher keeps their links and results when an activity leaves the library or stops being shared.
    found = visible or get_object_or_404(Activity, pk__in=links.values("activity"))
    editable = may_edit(request.user, found)
    draft = shelves.changed_draft(found) if editable else None
    shown = (found.published or draft) if visible else None
    reading = drafts.read(shown.source) if shown else None
    context = {
        "activity": found,
        "visible": visible,
        "editable": editable,
        "owned": owned_by(request.user).filter(pk=found.pk).exists(),
        "draft": draft,
        "errors": draft and with_lines(drafts.read(draft.source).errors, draft.source),
        "form": ColleagueForm(found),
        "has_results": assigning.has_results(found),
        "unavailable": why_unavailable(found),
        "modes": Assignment.Mode.choices,
        "page": Paginator(overview.with_counts(links.select_related("school_class")), 20).get_page(
            request.GET.get("page")
        ),
        "sections": reading and reading.sketch and reading.sketch.sections,
        "problems": reading and with_lines(reading.warnings, reading.source),
    }
    return render(request, "rooms/activity.html", context)


def _delete(request: SignedIn, slug: str) -> HttpResponse:
    found = get_object_or_404(owned_by(request.user), slug=slug)
    if "delete" not in request.POST:
        return HttpResponseBadRequest()
    try:
        assigning.delete_activity(found)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(found)
    messages.success(request, _("“%s” is deleted.") % found.title)
    return redirect("studio")
