"""The pages that students use."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from activities.llm import endpoints
from activities.llm.builtin import process
from people import setup, throttle
from people.classes import entering
from people.codes import tidy
from people.forms import GuestForm
from people.guests import sign_in_guest
from people.models import Enrolment, SchoolClass, User
from rooms import agenda, assigning, runs, screen
from rooms.access import Refused, Seat, assignments_taught_by, memberships_of, public_rooms
from rooms.courses import practice, progress
from rooms.courses.room import offering_of, on_page
from rooms.models import Assignment, Run


@never_cache
@ensure_csrf_cookie  # The cookie gives each browser its own allowance of wrong codes.
def home(request: HttpRequest) -> HttpResponse:
    code, trouble = request.GET.get("code", "").replace("\0", "")[:300], ""
    if code:
        try:
            if address := throttle.guess(request, lambda: _page_for(code)):
                return redirect(address)
            trouble = _("Nothing has that code. Check it and try again.")
        except throttle.TooManyGuesses as refusal:
            trouble = str(refusal)
    if request.user.is_staff:
        return redirect("studio")
    context: dict[str, Any] = {"code": code, "trouble": trouble, "needs_setup": setup.is_needed()}
    if isinstance(user := request.user, User):
        context |= {
            "known": True,
            "courses": progress.of(user),
            "agenda": agenda.of(user),
            "waiting": SchoolClass.objects.filter(
                enrolments__student=user, enrolments__status=Enrolment.Status.WAITING
            ),
            "has_rooms": memberships_of(user).filter(room__assignment=None, room__course=None).exists()
            or public_rooms(user).exists(),
        }
    return render(request, "rooms/home.html", context)


def _page_for(typed: str) -> str | None:
    found = Assignment.objects.filter(code=tidy(typed)).first()
    return found.get_absolute_url() if found else entering.page_for(typed)


@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    assignments = Assignment.objects.select_related("activity", "school_class")
    assignment = throttle.guess(request, assignments.filter(code=code.upper()).first)
    if assignment is None:
        raise Http404
    if assignment.school_class:
        if assignments_taught_by(request.user).filter(pk=assignment.pk).exists():
            return redirect("assignment", assignment.code)
        if page := entering.enter(request, assignment.school_class):
            return page
    user = request.user if isinstance(request.user, User) else None
    closed = None if user and assigning.room_of(assignment, user) else assigning.why_not_open(assignment, user)
    form = GuestForm(request.POST if request.method == "POST" else None, label_suffix="")
    if request.method == "POST" and not closed and (user or form.is_valid()):
        try:
            return redirect(assigning.join(assignment, user or sign_in_guest(request, form.cleaned_data["name"])))
        except Refused as refusal:
            closed = str(refusal)
    context = {"assignment": assignment, "form": form, "closed": closed, "join_path": request.path}
    return render(request, "rooms/join.html", context)


@never_cache
def room(request: HttpRequest, room_id: UUID) -> HttpResponse:
    seat = Seat(request.user, room_id)
    asked = request.GET.get("after", "")[:9]
    after = screen.opening_place(seat.room)
    after = min(after, int(asked)) if asked.isdecimal() else after
    context = {
        "seat": seat,
        "room": seat.room,
        "first": screen.catch_up(seat, after) | {"after": after},
        "earlier": max(0, after - 5 * screen.PAGE),
        "runs_left": assigning.runs_left(seat.room, seat.user),
        "join_path": seat.room.assignment and seat.room.assignment.get_absolute_url(),
    }
    return render(request, "rooms/room.html", context | on_page(seat.room))


def _steering(request: HttpRequest, room_id: UUID) -> Seat:
    seat = Seat(request.user, room_id)
    if not seat.steers:
        raise Http404
    return seat


@require_POST
def again(request: HttpRequest, room_id: UUID) -> HttpResponse:
    seat = _steering(request, room_id)
    try:
        if seat.room.assignment:
            assigning.begin(seat.room, seat.user)
        else:
            _practise_again(seat, "resume" in request.POST)
    except Refused as refusal:
        messages.warning(request, str(refusal))
    return redirect(seat.room)


def _practise_again(seat: Seat, resume: bool) -> None:
    last = seat.room.runs.order_by("pk").last()
    if not (seat.plays and last and last.skill and (offering := offering_of(seat.room))):
        raise Http404
    if last.status != Run.Status.PLAYING:
        practice.start(offering, seat.user, last.skill, last.purpose if resume else Run.Purpose.PRACTICE)


@require_POST
def stop(request: HttpRequest, room_id: UUID) -> HttpResponse:
    seat = _steering(request, room_id)
    runs.cancel(seat.room)
    return redirect(seat.room)


@cache_control(private=True, no_cache=True)
def picture(request: HttpRequest, room_id: UUID, picture_id: int) -> HttpResponse:
    found = get_object_or_404(Seat(request.user, room_id).room.pictures, pk=picture_id)
    return HttpResponse(bytes(found.png), content_type="image/png")


@never_cache
def model_status(request: HttpRequest) -> HttpResponse:
    """How far the built-in model is from being ready; no text once it is."""
    if not request.user.is_authenticated:
        raise Http404
    status = None if endpoints.outside() else process.status(settings.BUILTIN_MODEL_SOCKET)
    if endpoints.outside() or (status and status.state == "ready"):
        return JsonResponse({"text": "", "percent": None})
    if status is None or status.state == "failed":
        text = _("The model is not running. Typed answers are saved, and marked once it is.")
    else:
        text = _("The model is getting ready. Typed answers are saved, and marked as soon as it is.")
    if request.user.is_staff:
        text += " " + (status.detail if status else _("The doctor command says how to start it."))
    return JsonResponse({"text": text, "percent": status and status.percent})
