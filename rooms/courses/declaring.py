"""A learner's own word for their level in a skill."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from mastery import records
from people.access import SignedIn
from rooms.courses.access import offerings_for

LEVELS = {
    "low": gettext_lazy("It is new to me"),
    "medium": gettext_lazy("I know some of it"),
    "high": gettext_lazy("I know it well"),
}


@require_POST
@login_required
def declare(request: SignedIn, offering_id: int, skill_id: int) -> HttpResponse:
    offering = get_object_or_404(offerings_for(request.user), pk=offering_id)
    skill = get_object_or_404(offering.course.skills, pk=skill_id, archived=False)
    level = request.POST.get("level", "")
    if level not in LEVELS:
        messages.error(request, _("Choose one of the three levels."))
    elif skill.evidence.filter(learner=request.user, superseded=False).exists():
        messages.warning(request, _("You have answered questions on this skill, so your answers now show your level."))
    else:
        records.declare(request.user, skill, level)
    return redirect("my-skill", offering.pk, skill.pk)
