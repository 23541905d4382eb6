"""One signed request to Unsandbox, and what its refusals mean."""

import hashlib
import hmac
import json
import time
from dataclasses import dataclass
from typing import Any

import requests
from django.conf import settings

from codeexec.limits import MB
from codeexec.programs import Unavailable

CONNECT_SECONDS = 10
MAX_REPLY = 48 * MB


class NoReply(Exception):
    """The request may or may not have arrived."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: dict[str, Any] | None  # None unless it is a JSON object
    retry_after: str = ""

    @property
    def said(self) -> str:
        return quoted(*((self.body or {}).get(field) for field in ("error", "message")))

    def refusal(self) -> Unavailable:
        if self.status == 401 and "timestamp" in self.said.lower():
            return Unavailable("Unsandbox refused this server's timestamp. Set its clock to within 5 minutes.")
        if self.status == 401:
            return Unavailable("Unsandbox refused the keys. Check UNSANDBOX_PUBLIC_KEY and UNSANDBOX_SECRET_KEY.")
        if 300 <= self.status < 400:
            return Unavailable("Unsandbox answered with a redirect, which is never followed. Check UNSANDBOX_URL.")
        if self.status < 300:
            return Unavailable("Unsandbox sent a reply that could not be read.")
        return Unavailable(f"Unsandbox answered with HTTP {self.status} ({self.said or 'no reason given'}).")


def quoted(*words: object) -> str:
    """The service's own words, fit for a message: one short line, without the keys."""
    text = ": ".join(word for word in words if word and isinstance(word, str))
    for key in filter(None, (settings.UNSANDBOX_SECRET_KEY, settings.UNSANDBOX_PUBLIC_KEY)):
        text = text.replace(key, "[key]")
    return "".join(letter if letter.isprintable() else " " for letter in text[:300])


def signature(secret: str, timestamp: int, method: str, path: str, body: bytes) -> str:
    return hmac.new(secret.encode(), f"{timestamp}:{method}:{path}:".encode() + body, hashlib.sha256).hexdigest()


def call(method: str, path: str, payload: dict[str, Any] | None = None, *, seconds: float) -> Reply:
    body = b"" if payload is None else json.dumps(payload).encode()

    # Given as `auth`, or requests would replace the header with a password from ~/.netrc.
    def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
        now = int(time.time())
        request.headers["Authorization"] = f"Bearer {settings.UNSANDBOX_PUBLIC_KEY}"
        request.headers["X-Timestamp"] = str(now)
        request.headers["X-Signature"] = signature(settings.UNSANDBOX_SECRET_KEY, now, method, path, body)
        request.headers["Content-Type"] = "application/json"
        return request

    content = bytearray()
    try:
        with requests.request(
            method,
            settings.UNSANDBOX_URL + path,
            data=body,
            auth=sign,
            timeout=(min(CONNECT_SECONDS, seconds), seconds),
            allow_redirects=False,
            stream=True,
        ) as response:
            for piece in response.iter_content(65536):
                content += piece
                if len(content) > MAX_REPLY:
                    raise Unavailable(f"Unsandbox sent a reply of more than {MAX_REPLY // MB} MB.")
    except (OSError, ValueError) as error:
        # Only its kind: the text of an error about a header holds the key.
        raise NoReply(type(error).__name__) from None
    return Reply(response.status_code, _object(content), response.headers.get("Retry-After", ""))


def _object(content: bytearray) -> dict[str, Any] | None:
    try:
        parsed = json.loads(content.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None
