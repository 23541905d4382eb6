"""A drafting's page, its progress, and what is done to it as a whole."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from mastery.drafting.brief import Plan
from mastery.models import Skill
from people import audit
from people.access import SignedIn, teachers_only
from rooms.access import Refused
from rooms.drafting import access, approving, asking, finishing, revising, starting
from rooms.models import DraftedSkill, Drafting


def progress_of(drafting: Drafting, only: DraftedSkill | None = None) -> dict[str, Any]:
    """A page is loaded again when its `stage` changes. One about a single skill is not disturbed by the others."""
    rows = list(drafting.skills.values_list("pk", "waiting", "percent"))
    waiting = [pk for pk, is_waiting, _percent in rows if is_waiting and (only is None or pk == only.pk)]
    return {
        "stage": f"{drafting.status} {drafting.stopped} {bool(drafting.fault)} {waiting}",
        "percent": drafting.progress,
        "skills": {pk: percent for pk, _waiting, percent in rows},
    }


@teachers_only
def progress(request: SignedIn, slug: str) -> HttpResponse:
    drafting = access.drafting_for(request.user, slug)
    only = next((row for row in drafting.skills.only("drafting") if str(row.pk) == request.GET.get("skill")), None)
    return JsonResponse(progress_of(drafting, only))


@teachers_only
def drafting(request: SignedIn, slug: str) -> HttpResponse:
    found = access.drafting_for(request.user, slug)
    if found.status == Drafting.Status.PUBLISHED:
        return redirect(found.course)
    if found.status == Drafting.Status.PROPOSED:
        return approving.page(request, found)
    # Read before the rows, so that work finished in between brings another look.
    now = progress_of(found)
    planned = {skill.id: skill for skill in Plan.model_validate(found.plan).skills} if found.plan else {}
    rows = [row for row in found.skills.select_related("activity__draft") if row.key in planned]
    shown = {
        "drafting": found,
        "now": now,
        "sources": found.course.sources.all(),
        "rows": [(row, planned[row.key], Skill.Criticality(planned[row.key].criticality).label) for row in rows],
        "written": sum(bool(row.how) for row in rows),
        "fallbacks": sum(row.how == "fallback" for row in rows),
    }
    return render(request, "drafting/drafting.html", shown | asking.destination())


@teachers_only
@require_POST
def act(request: SignedIn, slug: str) -> HttpResponse:
    found = access.drafting_for(request.user, slug)
    try:
        match request.POST.get("do"):
            case "cancel":
                revising.cancel(found.pk)
            case "resume":
                starting.resume(found)
            case "discard":
                revising.discard(found.pk)
                audit.record(request.user, gettext_noop("Discarded a drafted course"), detail=found.course.title)
                messages.success(request, _("“%s” is discarded.") % found.course.title)
                return redirect("courses")
            case "publish":
                course = finishing.publish(found.pk, request.user)
                messages.success(request, _("The course and its activities are published. Now set it for a class."))
                return redirect(course)
            case _other:
                return HttpResponseBadRequest()
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(found)
