"""The buttons that begin a sitting."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from people.access import SignedIn
from rooms.access import Refused
from rooms.courses import practice
from rooms.courses.access import offerings_for
from rooms.models import Run


@require_POST
@login_required
def practise(request: SignedIn, offering_id: int, skill_id: int) -> HttpResponse:
    return _begin(request, offering_id, skill_id, Run.Purpose.PRACTICE)


@require_POST
@login_required
def test_out(request: SignedIn, offering_id: int, skill_id: int) -> HttpResponse:
    return _begin(request, offering_id, skill_id, Run.Purpose.PROBE)


def _begin(request: SignedIn, offering_id: int, skill_id: int, purpose: str) -> HttpResponse:
    offering = get_object_or_404(offerings_for(request.user), pk=offering_id)
    skill = get_object_or_404(offering.course.skills, pk=skill_id, archived=False)
    try:
        return redirect(practice.start(offering, request.user, skill, purpose))
    except Refused as refusal:
        messages.warning(request, str(refusal))
        return redirect("my-skill", offering.pk, skill.pk)
