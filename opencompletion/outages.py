"""The page for when the database, Redis or the disk fails a request. Making it needs none of them."""

import errno
import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.views import defaults
from redis import RedisError

from rooms.database import OUTAGES

RETRY_SECONDS = 10
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
SQLITE_FULL, POSTGRESQL_FULL = "SQLITE_FULL", "53100"


def server_error(request: HttpRequest) -> HttpResponse:
    """Unlike a middleware, this also sees what fails in other middleware."""
    return _unavailable(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that it could not save for one that was deleted, and blames the request."""
    return _unavailable(request, exception) or defaults.bad_request(request, exception)


def _unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    causes = []
    while error and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    full = any(map(_is_full_disk, causes))
    if not (full or any(isinstance(cause, (*OUTAGES, RedisError)) for cause in causes)):
        return None
    reloads = request.method == "GET"
    # Rendered without the request, whose user would be read from the database.
    page = render_to_string("503.html", {"full": full, "reloads": reloads})
    response = HttpResponse(page, status=503, headers={"Retry-After": RETRY_SECONDS})
    if reloads:
        response["Refresh"] = RETRY_SECONDS
    add_never_cache_headers(response)
    return response


def _is_full_disk(error: BaseException) -> bool:
    return (
        (isinstance(error, OSError) and error.errno in NO_ROOM)
        or getattr(error, "sqlite_errorname", "") == SQLITE_FULL
        or getattr(error, "sqlstate", "") == POSTGRESQL_FULL
    )
