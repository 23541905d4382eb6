"""How every HTTP API answers: in JSON that is never cached, refusals included."""

from codecs import BOM_UTF8
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel, ValidationError

Sent = TypeVar("Sent", bound=BaseModel)


class Rejected(Exception):
    def __init__(self, status: int, code: str, message: str, headers: dict[str, str] | None = None) -> None:
        self.response = JsonResponse({"error": code, "message": message}, status=status, headers=headers)


def check_method(request: HttpRequest, *methods: str) -> None:
    if request.method not in methods:
        allowed = ", ".join(methods)
        raise Rejected(405, "method_not_allowed", _("This address takes %s.") % allowed, {"Allow": allowed})


def parsed(body: bytes, kind: type[Sent]) -> Sent:
    try:
        # Some Windows tools begin a file of JSON with a byte order mark.
        return kind.model_validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))[:100] or 'body'}: {fault['msg']}" for fault in error.errors()[:5])
        raise Rejected(400, "invalid_request", "; ".join(faults)) from None


def in_json(view: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    """A view that trusts a cookie must check for CSRF itself, because the middleware's refusal is a page."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def respond(request: HttpRequest, **parts: str) -> HttpResponse:
        try:
            return JsonResponse(view(request, **parts))
        except Rejected as rejection:
            return rejection.response

    return respond
