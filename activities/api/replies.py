"""How every HTTP API answers: in JSON that is never cached, refusals included."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from pydantic import ValidationError


class Rejected(Exception):
    def __init__(self, status: int, code: str, message: str, headers: dict[str, str] | None = None) -> None:
        self.response = JsonResponse({"error": code, "message": message}, status=status, headers=headers)


def invalid(error: ValidationError) -> Rejected:
    faults = (f"{'.'.join(map(str, fault['loc']))[:100] or 'body'}: {fault['msg']}" for fault in error.errors()[:5])
    return Rejected(400, "invalid_request", "; ".join(faults))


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
