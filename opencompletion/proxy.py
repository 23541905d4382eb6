"""Believes what the site's own proxy says about a request, and what nobody else does."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from channels.middleware import BaseMiddleware
from django.conf import settings


class BehindProxy(BaseMiddleware):
    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        await self.inner(as_the_client_sent(scope), receive, send)


def as_the_client_sent(scope: dict[str, Any]) -> dict[str, Any]:
    headers, peer = scope["headers"], scope.get("client")
    if not (peer and any(ip_address(peer[0]) in network for network in getattr(settings, "PROXIES", ()))):
        return scope | {"headers": [header for header in headers if not header[0].startswith(b"x-forwarded-")]}
    # The proxy writes the last address. Any before it are the client's own claims.
    last = b",".join(value for name, value in headers if name == b"x-forwarded-for").rpartition(b",")[2]
    with suppress(ValueError):
        return scope | {"client": (str(ip_address(last.decode().strip())), 0)}
    return scope
