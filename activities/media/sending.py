"""A stored file as a response: whole, or the range of bytes that a player asks for."""

import re
from collections.abc import AsyncIterator
from typing import Any

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header

from activities.media.kinds import format_of

PIECE = 256 * 1024


def respond(request: HttpRequest, attachment: Any, content_type: str = "") -> HttpResponseBase:
    """For any row with a `file`, `name`, `size` and `created`. With no type, its name must be one that we checked."""
    content_type = content_type or format_of(attachment.name).content_type
    etag = f'"{attachment.pk}-{attachment.created.timestamp()}"'
    response = get_conditional_response(request, etag=etag) or _content(request, attachment, etag, content_type)
    response["ETag"] = etag
    response["Accept-Ranges"] = "bytes"
    response["Cache-Control"] = "private, no-cache"
    # The pages' policy would also forbid the browser's own PDF viewer.
    response["Content-Security-Policy"] = "script-src 'none'; form-action 'none'; frame-ancestors 'none'"
    return response


def _asked_for(header: str, size: int) -> range | None:
    """None for no range, or for one that RFC 9110 lets a server ignore. Empty when it lies past the end."""
    asked = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", header)
    if not asked or not any(asked.groups()):
        return None
    first, last = asked.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    return range(int(first), min(size, int(last) + 1) if last else size)


def _content(request: HttpRequest, attachment: Any, etag: str, content_type: str) -> HttpResponseBase:
    size = attachment.size
    unchanged = request.headers.get("If-Range", etag) == etag
    part = _asked_for(request.headers.get("Range", ""), size) if unchanged else None
    if part is not None and not part:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    span = part or range(size)
    response = StreamingHttpResponse(
        _pieces(attachment, range(0) if request.method == "HEAD" else span),
        status=206 if part else 200,
        content_type=content_type,
        headers={
            "Content-Length": len(span),
            "Content-Disposition": content_disposition_header(False, attachment.name),
        },
    )
    if part:
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    # A paused video keeps its request open, and a class of them would use up the database's connections.
    if not connection.in_atomic_block:
        connection.close()
    return response


async def _pieces(attachment: Any, span: range) -> AsyncIterator[bytes]:
    """Asynchronous, because under ASGI Django reads all of an ordinary iterator before it sends any."""
    with await sync_to_async(attachment.file.open)("rb") as file:
        await sync_to_async(file.seek)(span.start)
        for start in span[::PIECE]:
            yield await sync_to_async(file.read)(min(PIECE, span.stop - start))
