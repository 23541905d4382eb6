"""The page about one room for talking, and the ways in and out of it."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from people.access import SignedIn
from people.links import reachable
from rooms.access import Refused, Seat, rooms_open_by_invitation
from rooms.talking import making, members, presence
from rooms.talking.forms import InviteForm, TermsForm


def _talking(request: HttpRequest, room_id: UUID) -> Seat:
    seat = Seat(request.user, room_id)
    if not seat.room.for_talking or not (seat.plays or seat.teaches):
        raise Http404
    return seat


def _managing(request: HttpRequest, room_id: UUID) -> Seat:
    seat = _talking(request, room_id)
    if not seat.manages:
        raise Http404
    return seat


@never_cache
def about(request: HttpRequest, room_id: UUID) -> HttpResponse:
    posted = request.method == "POST"
    seat = (_managing if posted else _talking)(request, room_id)
    room = seat.room
    form = TermsForm(seat.user, request.POST if posted else None, initial=model_to_dict(room))
    if form.is_valid():
        making.change(seat, **form.cleaned_data)
        return redirect(room)
    context = {
        "seat": seat,
        "room": room,
        "form": form,
        "teachers": members.responsible_for(room),
        "members": room.memberships.filter(removed=False, left=False).select_related("user").order_by("user__name"),
        "here": set(presence.here().filter(room=room).values_list("pk", flat=True)),
    }
    if seat.manages:
        context |= {
            "classes": members.invitable_classes(seat),
            "people": members.invitable(seat),
            "invitations": room.invitations.select_related("user").order_by("user__name"),
            "link": room.link_key and reachable(request, reverse("room-invitation", args=[room.pk, room.link_key])),
        }
    return render(request, "talking/about.html", context)


@require_POST
def archive(request: HttpRequest, room_id: UUID) -> HttpResponse:
    seat = _managing(request, room_id)
    try:
        making.change(seat, archived="reopen" not in request.POST)
    except Refused as refusal:
        messages.warning(request, str(refusal))
    return redirect(seat.room)


@require_POST
def invite(request: HttpRequest, room_id: UUID) -> HttpResponse:
    seat = _managing(request, room_id)
    form = InviteForm(seat, request.POST)
    if not form.is_valid():
        messages.warning(request, _("Somebody you picked cannot be invited now. Pick again from this list."))
    elif count := members.invite(seat, **form.cleaned_data):
        text = ngettext("%d person is invited.", "%d people are invited.", count) % count
        messages.success(request, f"{text} {_('Invitations appear on the Rooms page.')}")
    else:
        messages.warning(request, _("Pick somebody who is not invited yet."))
    return redirect("room-about", room_id)


@require_POST
def withdraw(request: HttpRequest, room_id: UUID, user_id: int) -> HttpResponse:
    members.withdraw(_managing(request, room_id), user_id)
    return redirect("room-about", room_id)


@require_POST
def link(request: HttpRequest, room_id: UUID) -> HttpResponse:
    members.set_link(_managing(request, room_id), "off" not in request.POST)
    return redirect("room-about", room_id)


@never_cache
@login_required
def invitation(request: SignedIn, room_id: UUID, key: str) -> HttpResponse:
    room = get_object_or_404(rooms_open_by_invitation(request.user), pk=room_id, link_key=key, archived=False)
    if request.method == "POST":
        members.join(request.user, room, by_link=True)
        return redirect(room)
    return render(request, "talking/invitation.html", {"room": room, "teachers": members.responsible_for(room)})


@require_POST
@login_required
def join(request: SignedIn, room_id: UUID) -> HttpResponse:
    room = get_object_or_404(members.joinable_by(request.user), pk=room_id)
    members.join(request.user, room)
    return redirect(room)


@require_POST
@login_required
def decline(request: SignedIn, room_id: UUID) -> HttpResponse:
    get_object_or_404(request.user.room_invitations, room=room_id).delete()
    return redirect("rooms")


@require_POST
def leave(request: HttpRequest, room_id: UUID) -> HttpResponse:
    members.leave(_talking(request, room_id))
    return redirect("rooms")
