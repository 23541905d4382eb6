"""The review queue, and the pages for one answer and one step."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from people.access import SignedIn, teachers_only
from rooms.access import Refused
from rooms.models import Regrade
from rooms.review import access, asking, examples, overriding, queue, regrading, sampling

PAGE = 50


def _ids(request: SignedIn, name: str) -> list[int]:
    words = " ".join(request.POST.getlist(name)).split()
    return [int(word) for word in words if word.isdecimal() and len(word) < 19]


@teachers_only
def waiting(request: SignedIn) -> HttpResponse:
    groups = queue.groups(access.graded_for(request.user))
    context = {"groups": groups, "counts": queue.counts(request.user), "held_back": queue.held_back(request.user)}
    met = {group.answers[0].step.identity: group.answers[0].step for group in groups}
    total = sum(len(group.answers) for group in groups)
    return render(request, "review/queue.html", context | {"total": total, "steps": met.values()})


@teachers_only
def steps(request: SignedIn) -> HttpResponse:
    page = Paginator(queue.answered_steps(request.user), PAGE).get_page(request.GET.get("page"))
    return render(request, "review/steps.html", {"page": page, "steps": queue.steps(request.user, list(page))})


@teachers_only
@require_POST
def decide(request: SignedIn) -> HttpResponse:
    """For a group from the queue, or one answer from its own page."""
    wanted = set(_ids(request, "answer"))
    # In order of room, so that two teachers take the rooms' locks in the same order.
    answers = list(access.graded_for(request.user).filter(pk__in=wanted).select_related("run").order_by("run__room_id"))
    if not wanted or len(answers) < len(wanted):
        raise Http404
    try:
        with transaction.atomic():
            for each in answers:
                if "undo" in request.POST:
                    overriding.undo(request.user, each)
                else:
                    overriding.decide(request.user, each, request.POST.get("bucket", ""))
    except Refused as refusal:
        return HttpResponseBadRequest(str(refusal), content_type="text/plain; charset=utf-8")
    if not request.accepts("text/html"):
        return HttpResponse(status=204)
    messages.success(request, _("Undone.") if "undo" in request.POST else _("Your decision is saved."))
    return redirect("review-answer", answers[0].pk) if "stay" in request.POST else redirect("review")


@teachers_only
def answer(request: SignedIn, answer_id: int) -> HttpResponse:
    related = ("run__room", "author", "step", "asked_question", "confirmation__teacher")
    found = get_object_or_404(access.graded_for(request.user).select_related(*related), pk=answer_id)
    step, question = asking.question_of(found)
    history = [
        (grade, sorted(grade.probabilities.items(), key=lambda pair: -pair[1]))
        for grade in found.grades.defer("rendered_input").order_by("-pk")
    ]
    context = {"answer": found, "question": question, "buckets": step.buckets, "history": history}
    return render(request, "review/answer.html", context)


@teachers_only
def answer_in_room(request: SignedIn, room_id: UUID, seq: int) -> HttpResponse:
    found = get_object_or_404(access.graded_for(request.user), message__room=room_id, message__seq=seq)
    return redirect("review-answer", found.pk)


@teachers_only
def step(request: SignedIn, identity: UUID) -> HttpResponse:
    teacher, now = request.user, access.step_for(request.user, identity)
    answers = access.graded_for(teacher).filter(step__identity=identity)
    held_back = examples.held_back(teacher, identity, now.step)
    listed = answers.select_related("author", "confirmation").order_by("-pk")
    context = {
        "now": now,
        "identity": identity,
        "agreement": sampling.agreement(teacher, identity),
        "one_in": sampling.ONE_IN,
        "examples": examples.confirmed(teacher, identity).filter(wording=asking.wording(now.step)).count(),
        "held_back": held_back.select_related("answer").order_by("bucket", "pk")[: queue.SHOWN],
        "regrade": Regrade.objects.filter(teacher=teacher, identity=identity).exists(),
        "page": Paginator(listed, PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "review/step.html", context)


@teachers_only
@require_POST
def reconsider(request: SignedIn, identity: UUID) -> HttpResponse:
    now = access.step_for(request.user, identity)
    holding = [] if "none" in request.POST else _ids(request, "holds")
    kept = examples.reconsider(request.user, identity, now.step, _ids(request, "shown"), holding)
    messages.success(request, ngettext("%d example is in use again.", "%d examples are in use again.", kept) % kept)
    return redirect("review-step", identity)


@teachers_only
def regrade(request: SignedIn, identity: UUID) -> HttpResponse:
    now = access.step_for(request.user, identity)
    job = Regrade.objects.filter(teacher=request.user, identity=identity).first()
    do = request.POST.get("do")
    if do == "start":
        regrading.start(request.user, identity)
        return redirect("review-regrade", identity)
    if job and do == "apply" and job.ready:
        changed = regrading.apply(job, set(_ids(request, "leave")))
        messages.success(request, ngettext("%d grade was changed.", "%d grades were changed.", changed) % changed)
    elif job and do == "discard":
        job.delete()
    elif job:
        changes = (
            regrading.changes_of(job).select_related("answer__author", "answer__confirmation") if job.ready else []
        )
        context = {"now": now, "identity": identity, "job": job, "total": len(job.answer_ids), "changes": changes}
        if job.ready:
            context["asked_differently"] = regrading.asked_differently(job, now)
            context["held_back"] = examples.held_back(request.user, identity, now.step).count()
        return render(request, "review/regrade.html", context)
    return redirect("review-step", identity)
