"""The page that a teacher shows to the whole class. Nothing on it names a student or quotes one."""

import hashlib
from typing import Any

import segno
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from activities import engine
from activities.versions import load
from people import links
from people.access import SignedIn, teachers_only
from rooms.live import controls, leading
from rooms.live.views import taught
from rooms.models import Assignment, Message, Run

Kind = Message.Kind
SHOWN = [Kind.CONTENT, Kind.QUESTION, Kind.HINT, Kind.NOTICE, Kind.PICTURE, Kind.FEEDBACK]


def stamp_of(*facts: object) -> str:
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def is_poll(request: HttpRequest) -> bool:
    """A page asks its own address for news, with the stamp of what it has."""
    return "stamp" in request.GET


def _stage(assignment: Assignment) -> dict[str, Any]:
    run = leading.latest_run(assignment)
    stage: dict[str, Any] = {"assignment": assignment, "run": run, "joined": controls.members(assignment).count()}
    if run:
        turn = Message.objects.filter(room=run.room_id, run=run, seq__gte=run.turn_seq, kind__in=SHOWN)
        stage |= {
            "shown": turn.filter(audience=None, author=None, hidden=False).order_by("seq"),
            "playing": run.status == Run.Status.PLAYING,
            "prompt": engine.prompt(load(run.version_id).activity, run.state),
            "spread": leading.spread(run),
            "revealed": run.revealed_at == run.revision,
        }
    return stage


@teachers_only
def projector(request: SignedIn, code: str) -> HttpResponse:
    assignment = taught(request, code)
    if assignment.mode != Assignment.Mode.LED:
        raise Http404
    html = render_to_string("live/stage.html", _stage(assignment))
    stamp = stamp_of(html)
    if is_poll(request):
        same = request.GET["stamp"] == stamp
        return HttpResponse(status=204) if same else JsonResponse({"stamp": stamp, "html": html})
    link = links.reachable(request, assignment.get_absolute_url())
    qr = segno.make(link, micro=False).svg_inline(omitsize=True, light="#fff", border=2)
    context = {"assignment": assignment, "html": html, "stamp": stamp, "qr": qr, "home": links.reachable(request, "/")}
    return render(request, "live/projector.html", context)


@teachers_only
def media(request: SignedIn, code: str, name: str) -> HttpResponse:
    """Messages name their files relative to the page that shows them."""
    run = leading.latest_run(taught(request, code))
    if run is None:
        raise Http404
    return redirect("room-media", run.room_id, name)
