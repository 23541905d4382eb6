"""The page on which a teacher improves a step, and what its forms do."""

from typing import Any
from urllib.parse import quote
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from activities import drafts
from activities.access import may_edit
from activities.editor.differences import compare
from activities.format.editing import CannotEdit
from activities.format.templates import keys_used
from people.access import SignedIn, teachers_only
from people.models import User
from rooms.models import Proposal
from rooms.review import access, examples
from rooms.review.plan import accepting, drafting, evidence, proposing


def _draft_of(teacher: User, now: access.Current) -> tuple[drafting.Drafted | None, str]:
    """The step in the draft, or else why they cannot change it."""
    if not may_edit(teacher, now.version.activity):
        return None, _("You cannot edit this activity. Pass a proposal on to its owner, or use it in a copy.")
    try:
        return drafting.find(now.row), ""
    except CannotEdit as error:
        return None, str(error)


def _editable(request: SignedIn, identity: UUID) -> access.Current:
    now = access.step_for(request.user, identity)
    if not may_edit(request.user, now.version.activity):
        raise Http404
    return now


def _progress(proposal: Proposal | None) -> dict[str, Any]:
    if not proposal or proposal.status != Proposal.Status.WORKING:
        return {}
    counts = {"done": len(proposal.marks), "total": len(proposal.kept_aside)}
    trying = _("Trying them on answers that it has not seen: %(done)d of %(total)d") % counts
    return {
        "working": True,
        "doing": trying if proposal.after else _("The model is writing new instructions…"),
        "done": counts["done"] + bool(proposal.after),
        "total": counts["total"] + 1,
    }


def _typed_text(request: SignedIn) -> str:
    return request.POST.get("text", "").replace("\r\n", "\n").strip()


def _show(request: SignedIn, now: access.Current, error: str = "") -> HttpResponse:
    drafted, why_not = _draft_of(request.user, now)
    instructions = drafted.instructions if drafted else now.step.tokens_for_ai
    proposal = proposing.of(request.user, now).last()
    shown: dict[str, Any] = {
        "step": now.row,
        "activity": now.version.activity,
        "drafted": drafted,
        "why_not": why_not,
        "error": error,
        "typed": request.POST,
        "instructions": instructions,
        "proposal": proposal,
        "progress": _progress(proposal),
        "misses": evidence.split(request.user, now).misses,
        "held_back": examples.held_back(request.user, now.row.identity, now.step).count(),
        "groups": evidence.misfits(request.user, now),
    }
    if proposal and proposal.status == Proposal.Status.READY:
        text = _typed_text(request) or proposal.after
        shown |= {
            "text": text,
            "differences": compare(instructions, text),
            "changed_since": instructions != proposal.before,
            "placeholders_differ": set(keys_used(instructions)) != set(keys_used(text)),
            "quoted": accepting.quoted_in(text, proposal),
            "score": proposing.score(proposal),
        }
    return render(request, "plan/step.html", shown)


def _refused(request: SignedIn, now: access.Current, error: Exception) -> HttpResponse:
    overtaken = isinstance(error, drafts.Conflict)
    return _show(request, now, _("Somebody saved the draft at that moment. Try again.") if overtaken else str(error))


def _to_editor(now: access.Current, drafted: drafting.Drafted) -> HttpResponse:
    return redirect(f"{reverse('edit', args=[now.version.activity.slug])}#view=form&step={quote(drafted.key)}")


@teachers_only
def page(request: SignedIn, identity: UUID) -> HttpResponse:
    return _show(request, access.step_for(request.user, identity))


@teachers_only
def progress(request: SignedIn, identity: UUID) -> HttpResponse:
    proposal = proposing.of(request.user, access.step_for(request.user, identity)).last()
    return JsonResponse(_progress(proposal) or {"working": False})


@teachers_only
@require_POST
def propose(request: SignedIn, identity: UUID) -> HttpResponse:
    now = access.step_for(request.user, identity)
    drafted, _why_not = _draft_of(request.user, now)
    proposing.start(request.user, now, drafted.instructions if drafted else now.step.tokens_for_ai)
    return redirect("improve-step", identity)


@teachers_only
@require_POST
def discard(request: SignedIn, identity: UUID) -> HttpResponse:
    proposing.of(request.user, access.step_for(request.user, identity)).delete()
    return redirect("improve-step", identity)


@teachers_only
@require_POST
def accept(request: SignedIn, identity: UUID) -> HttpResponse:
    now = _editable(request, identity)
    proposal = proposing.of(request.user, now).filter(status=Proposal.Status.READY).last()
    if not proposal or str(proposal.pk) != request.POST.get("proposal"):
        messages.warning(request, _("That proposal has been accepted, discarded or replaced."))
        return redirect("improve-step", identity)
    try:
        accepting.accept(
            request.user,
            proposal,
            drafted := drafting.find(now.row),
            _typed_text(request),
            replaces=request.POST.get("replaces", ""),
            keep_quotations="keep_quotations" in request.POST,
        )
    except (CannotEdit, drafts.Conflict) as error:
        return _refused(request, now, error)
    messages.success(request, _("The new instructions are in the draft. Publish it to use them."))
    return _to_editor(now, drafted)


@teachers_only
@require_POST
def add_bucket(request: SignedIn, identity: UUID) -> HttpResponse:
    now = _editable(request, identity)
    name = "_".join(request.POST.get("name", "").lower().split())
    if not (meaning := " ".join(request.POST.get("meaning", "").split())):
        return _show(request, now, _("Say what these answers have in common."))
    try:
        drafting.add_bucket(drafted := drafting.find(now.row), name, meaning, request.user)
    except (CannotEdit, drafts.Conflict) as error:
        return _refused(request, now, error)
    messages.success(request, _("The bucket is in the draft. Write its reply, and then publish."))
    return _to_editor(now, drafted)
