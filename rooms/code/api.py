"""The API for running programs. A caller has a session and a CSRF token, as a browser does."""

from base64 import b64encode
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal
from uuid import UUID

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from activities.api.replies import Rejected, check_method, in_json, parsed
from codeexec import languages, running
from codeexec.programs import MAX_TTL, BadProgram, Unavailable
from people.models import SiteSettings, User
from rooms.access import Refused, Seat, memberships_of, rooms_taught_by
from rooms.code import artifacts, quota, runs
from rooms.models import Artifact, CodeRun

ROOMS_TRIED = 10
View = Callable[..., dict[str, Any]]


class Order(BaseModel):
    language: str = "python"
    code: str
    env: dict[str, str] | None = None
    network_mode: Literal["zerotrust", "semitrusted"] | None = None
    ttl: Annotated[int, Field(ge=1, le=MAX_TTL, strict=True)] | None = None
    return_artifact: bool = False
    room: UUID | None = None


def _admit(request: HttpRequest, methods: tuple[str, ...]) -> None:
    check_method(request, *methods)
    if not request.user.is_authenticated:
        raise Rejected(401, "not_signed_in", _("Sign in or join a room first."))
    if CsrfViewMiddleware(HttpResponse).process_view(request, HttpResponse, (), {}):
        raise Rejected(403, "csrf_failed", _("Send the csrftoken cookie's value in the X-CSRFToken header."))


def _attempt(view: View, request: HttpRequest, methods: tuple[str, ...], parts: dict[str, str]) -> dict[str, Any]:
    try:
        _admit(request, methods)
        return view(request, request.user, **parts)
    except RequestDataTooBig:
        raise Rejected(413, "too_large", _("That request is too large.")) from None
    except Http404:
        raise Rejected(404, "not_found", _("You have no such job or room.")) from None
    except quota.OverQuota as error:
        raise Rejected(429, error.code, str(error), {"Retry-After": str(error.wait_seconds)}) from None
    except (Refused, BadProgram) as error:
        raise Rejected(400, "invalid_request", str(error)) from None
    except Unavailable:
        raise Rejected(503, "unavailable", _("Programs cannot be run just now.")) from None


def endpoint(*methods: str) -> Callable[[View], Callable[..., HttpResponse]]:
    def wrap(view: View) -> Callable[..., HttpResponse]:
        @in_json
        @wraps(view)
        def respond(request: HttpRequest, **parts: str) -> dict[str, Any]:
            return _attempt(view, request, methods, parts)

        return respond

    return wrap


def _seat(user: User, room_id: UUID | None) -> Seat:
    """In the room that they name, or else the latest of theirs in which programs may run."""
    joined = memberships_of(user).order_by("-joined").values_list("room", flat=True)
    taught = rooms_taught_by(user).order_by("-created").values_list("pk", flat=True)
    reason = _("Only a member of a room can run programs. Join one first.")
    for each in [room_id] if room_id else [*joined[:ROOMS_TRIED], *taught[:ROOMS_TRIED]]:
        seat = Seat(user, each)
        if not (reason := seat.why_no_running() or ""):
            return seat
    raise Rejected(403, "forbidden", reason)


@endpoint("POST")
def execute(request: HttpRequest, user: User) -> dict[str, Any]:
    order = parsed(request.body, Order)
    seat = _seat(user, order.room)
    network = order.network_mode == "semitrusted"
    if network and not SiteSettings.load().code_network:
        raise Rejected(403, "network_not_allowed", _("An administrator has not allowed programs to use the network."))
    if network and running.backend_name() == "local":
        raise Rejected(403, "network_not_allowed", _("Programs can use the network only on Unsandbox."))
    if not (here := running.languages()):
        raise Unavailable
    if languages.canonical(order.language) not in here:
        raise Rejected(400, "unknown_language", _("The languages that can run here are: %s.") % ", ".join(here))
    options = {"env": order.env or {}, "ttl": order.ttl, "network": network, "wants_artifacts": order.return_artifact}
    run = runs.draft(order.language, order.code, "", **options)
    runs.program(run).check()
    runs.start(seat, run, shown=order.room is not None)
    return {"job_id": run.job_id, "status": run.status}


@endpoint("GET", "DELETE")
def job(request: HttpRequest, user: User, job_id: str) -> dict[str, Any]:
    try:
        run = get_object_or_404(CodeRun, job_id=UUID(job_id), author=user)
    except ValueError:
        raise Http404 from None
    get_object_or_404(Seat(user, run.room_id).code_runs(), pk=run.pk)
    if request.method == "DELETE":
        runs.cancel(run)
        run.refresh_from_db()
    files = run.artifacts.filter(created__gte=artifacts.oldest_kept()) if run.files_kept else []
    return {
        "job_id": run.job_id,
        "status": run.status,
        "success": run.succeeded,
        "stdout": run.stdout,
        "stderr": run.stderr,
        "exit_code": run.exit_code,
        "error": _(run.error) if run.error else None,
        "language": run.language,
        "network_mode": "semitrusted" if run.network else "zerotrust",
        "total_time_ms": None if run.seconds is None else round(1000 * run.seconds),
        "artifacts": [_encoded(artifact) for artifact in files],
        "artifacts_dropped": run.files_dropped,
    }


def _encoded(artifact: Artifact) -> dict[str, Any]:
    with artifact.file.open("rb") as file:
        content = b64encode(file.read()).decode()
    return {
        "filename": artifact.name,
        "mime_type": artifact.content_type.partition(";")[0],
        "content_base64": content,
        "size": artifact.size,
    }


@endpoint("GET")
def runnable(request: HttpRequest, user: User) -> dict[str, Any]:
    names = list(running.languages())
    return {
        "languages": names,
        "take_input": [name for name in names if running.takes_input(name)],
        "extensions": {name: languages.extension(name) for name in names},
    }
