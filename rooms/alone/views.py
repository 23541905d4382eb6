"""The pages of someone learning alone, as far as the course's own map."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from people import throttle
from people.access import SignedIn
from rooms.access import Refused
from rooms.alone import access, deleting, flagging, goals, placement
from rooms.alone.forms import GoalForm
from rooms.courses import practice
from rooms.models import Goal, Run
from rooms.safety.concerns import concern_in
from rooms.safety.watching import help_text

FLAGS_AT_ONCE = 10


@never_cache
@login_required
def all_goals(request: SignedIn) -> HttpResponse:
    user, worried = request.user, False
    if not access.may_name_goals(user):
        raise Http404
    form = GoalForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        text = form.cleaned_data["text"]
        if not user.is_staff and (concern := concern_in(text)):
            throttle.count({f"flagged goal {user.pk}": FLAGS_AT_ONCE})
            flagging.flag(user, text, concern)
            worried = True
        else:
            try:
                return redirect(goals.name(user, **form.cleaned_data))
            except Refused as refusal:
                form.add_error(None, str(refusal))
    return render(request, "alone/goals.html", {"form": form, "help_text": worried and help_text()})


def _goal(request: SignedIn, pk: int) -> Goal:
    return get_object_or_404(access.goals_of(request.user), pk=pk)


@never_cache
@login_required
def one_goal(request: SignedIn, pk: int) -> HttpResponse:
    goal = _goal(request, pk)
    if goal.offering_id:
        return redirect("my-course", goal.offering_id)
    drafting = goal.course.drafting
    titles = {skill["id"]: skill["title"] for skill in (drafting.plan or {}).get("skills", [])}
    path = [(titles.get(each.key, each.key), not each.waiting) for each in drafting.skills.all()]
    return render(request, "alone/goal.html", {"goal": goal, "drafting": drafting, "path": path})


@require_POST
@login_required
def retry(request: SignedIn, pk: int) -> HttpResponse:
    goal = _goal(request, pk)
    try:
        goals.retry(goal)
    except Refused as refusal:
        messages.warning(request, str(refusal))
    return redirect(goal)


@require_POST
@login_required
def quiz(request: SignedIn, pk: int) -> HttpResponse:
    """Begins it, carries on with it or skips it."""
    goal = _goal(request, pk)
    try:
        goal = goals.open_course(goal)
        assert goal.offering is not None
        if "skip" in request.POST:
            Goal.objects.filter(pk=pk).update(quiz_skipped=True)
        elif skill := placement.next_skill(goal):
            return redirect(practice.start(goal.offering, request.user, skill, Run.Purpose.PROBE))
        else:
            messages.info(request, _("The quiz has no more to ask. Here is your map."))
    except Refused as refusal:
        messages.warning(request, str(refusal))
    return redirect(goal)


@require_POST
@login_required
def delete(request: SignedIn, pk: int) -> HttpResponse:
    deleting.delete(_goal(request, pk))
    messages.success(request, _("The goal is deleted, with its course and your answers."))
    return redirect("goals" if access.may_name_goals(request.user) else "home")
