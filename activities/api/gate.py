"""What every call goes through: its token, its size and its rate. Every refusal is JSON."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from activities.api import tokens
from activities.api.replies import Rejected, Sent, check_method, in_json, parsed
from activities.engine import TurnFailed
from activities.llm.gateway import ModelUnavailable, RequestRefused
from activities.models import ApiToken
from activities.planning import NoProposal
from people import throttle

View = Callable[[HttpRequest], HttpResponse]

MAX_BYTES = 256 * 1024
# For each teacher, whichever of their tokens calls, within throttle.WINDOW.
CALLS = {"decide": 600, "plan": 20}


def endpoint(kind: type[Sent]) -> Callable[[Callable[[Sent], dict[str, Any]]], View]:
    def wrap(work: Callable[[Sent], dict[str, Any]]) -> View:
        @in_json
        @wraps(work)
        def respond(request: HttpRequest) -> dict[str, Any]:
            check_method(request, "POST")
            token = _token(request)  # A cookie counts for nothing here.
            order = parsed(_body(request), kind)
            _count(token, work.__name__)
            if not connection.in_atomic_block:
                connection.close()  # The model may take minutes.
            return _ask(work, order)

        return respond

    return wrap


def _token(request: HttpRequest) -> ApiToken:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    challenge = {"WWW-Authenticate": "Bearer"}
    if scheme.lower() != "bearer":
        raise Rejected(401, "no_token", "Send the header Authorization: Bearer TOKEN.", challenge)
    if not (token := tokens.find(secret.strip())):
        raise Rejected(401, "bad_token", "That token is unknown or revoked, or its owner cannot teach.", challenge)
    return token


def _body(request: HttpRequest) -> bytes:
    if len(body := request.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise Rejected(413, "too_large", f"A request may have at most {MAX_BYTES} bytes.")
    return body


def _count(token: ApiToken, call: str) -> None:
    try:
        throttle.count({f"api {call} {token.teacher_id}": CALLS[call]})
    except throttle.TooManyGuesses:
        seconds = throttle.WINDOW.seconds
        message = f"A teacher's tokens may call {call} {CALLS[call]} times in {seconds // 60} minutes."
        raise Rejected(429, "rate_limited", message, {"Retry-After": str(seconds)}) from None
    ApiToken.objects.filter(pk=token.pk).update(used=timezone.now())


def _ask(work: Callable[[Sent], dict[str, Any]], order: Sent) -> dict[str, Any]:
    try:
        return work(order)
    except RequestRefused:
        raise Rejected(422, "model_refused", "The model refused this: it may be too long, or filtered.") from None
    except ModelUnavailable as error:
        raise Rejected(503, "model_unavailable", error.notice, {"Retry-After": "30"}) from None
    except (TurnFailed, NoProposal):
        raise Rejected(502, "no_usable_reply", "The model refused this, or its reply could not be used.") from None
