"""The controls behind the dashboard and the projector. Each replies with a line to show the teacher."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.forms import Form
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from people.access import SignedIn, View, teachers_only
from people.models import User
from rooms.access import Refused, assignments_taught_by
from rooms.live import controls, forms, leading
from rooms.models import Assignment, Membership

Sent = dict[str, Any]
Control = Callable[[User, Assignment, Sent], str]


def taught(request: SignedIn, code: str) -> Assignment:
    return get_object_or_404(assignments_taught_by(request.user).select_related("activity"), code=code)


def _control(form_class: type[Form]) -> Callable[[Control], View]:
    def decorate(control: Control) -> View:
        @wraps(control)
        def view(request: SignedIn, code: str) -> HttpResponse:
            assignment, form = taught(request, code), form_class(request.POST)
            if not form.is_valid():
                return JsonResponse({"notice": next(iter(form.errors.values()))[0]}, status=400)
            try:
                return JsonResponse({"notice": control(request.user, assignment, form.cleaned_data)})
            except Refused as refusal:
                return JsonResponse({"notice": str(refusal)}, status=409)

        return teachers_only(require_POST(view))

    return decorate


def _member(assignment: Assignment, student: int) -> Membership:
    if member := controls.members(assignment).filter(user=student).select_related("user").order_by("pk").last():
        return member
    raise Http404


def _chosen(assignment: Assignment, sent: Sent) -> Membership | None:
    return None if sent["student"] is None else _member(assignment, sent["student"])


@_control(forms.PauseForm)
def pause(teacher: User, assignment: Assignment, sent: Sent) -> str:
    controls.pause(teacher, assignment, sent["paused"])
    return _("Paused.") if sent["paused"] else _("Resumed.")


@_control(forms.MessageForm)
def message(teacher: User, assignment: Assignment, sent: Sent) -> str:
    if not controls.tell(teacher, assignment, sent["text"], _chosen(assignment, sent)):
        raise Refused(_("Nobody has joined yet, so nobody would see it."))
    return _("Message sent.")


@_control(forms.MoveOnForm)
def move_on(teacher: User, assignment: Assignment, sent: Sent) -> str:
    moved = controls.move_on(teacher, assignment, sent["step"], _chosen(assignment, sent))
    if not moved:
        raise Refused(_("Nobody was moved: they are no longer on that step."))
    return ngettext("Moved %d room on.", "Moved %d rooms on.", moved) % moved


@_control(forms.StudentForm)
def helped(teacher: User, assignment: Assignment, sent: Sent) -> str:
    controls.set_help(_member(assignment, sent["student"]), asking=False)
    return _("Marked as helped.")


@_control(forms.LeadForm)
def lead(teacher: User, assignment: Assignment, sent: Sent) -> str:
    if assignment.mode != Assignment.Mode.LED:
        raise Http404
    run = leading.asking(assignment, sent["run"], sent["revision"])
    match sent["do"]:
        case "reveal" | "hide":
            leading.reveal(run, sent["do"] == "reveal")
        case "again":
            leading.ask_again(teacher, run)
        case "skip":
            leading.skip(teacher, run)
        case "majority":
            leading.follow(teacher, run, leading.majority(run), sent["words"])
        case _:
            leading.follow(teacher, run, sent["bucket"], sent["words"])
    return ""
