"""The back end that sends programs to Unsandbox, an outside service. See docs/unsandbox.md."""

import base64
import math
import re
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from codeexec.programs import Cancelled, Program, Result, Unavailable, UnknownLanguage, never
from codeexec.unsandbox import catalogue, jobs, replies, wrappers

DEFAULT_TTL = 60


def problem() -> str | None:
    """Faults in the settings. Pages ask this, so it makes no request."""
    for name in ("UNSANDBOX_PUBLIC_KEY", "UNSANDBOX_SECRET_KEY"):
        if not re.fullmatch("[!-~]+", getattr(settings, name)):
            return f"{name} is empty, or holds a space or a character that no key has. Copy it again."
    if settings.UNSANDBOX_PUBLIC_KEY.startswith("unsb-sk-"):
        return "UNSANDBOX_PUBLIC_KEY holds a secret key, which must never be sent. Swap the two keys."
    if not re.match("https?://[^/]", settings.UNSANDBOX_URL):
        return "UNSANDBOX_URL must be an address that begins with https:// or http://."
    if settings.UNSANDBOX_RUNS_AT_ONCE < 1:
        return "UNSANDBOX_RUNS_AT_ONCE must be 1 or more."
    return None


def languages() -> list[str]:
    return [] if problem() else sorted(catalogue.names())


def takes_input(language: str) -> bool:
    return language in wrappers.WRAPPERS and language in languages()


def execute(program: Program, cancelled: Cancelled = never) -> Result:
    if reason := problem():
        raise Unavailable(reason)
    payload = _payload(program)
    reply = jobs.run(payload, cancelled)
    return Result("cancelled") if reply is None else replies.result(reply, payload["ttl"])


def _payload(program: Program) -> dict[str, Any]:
    names = catalogue.names()
    if program.language not in names:
        raise UnknownLanguage(
            _("Unsandbox cannot run “%(language)s”. It runs %(languages)s.")
            % {"language": program.language[:50], "languages": ", ".join(sorted(names))}
        )
    payload: dict[str, Any] = {
        "language": names[program.language],
        "code": program.code,
        "ttl": math.ceil(program.ttl or DEFAULT_TTL),
        "network_mode": "semitrusted" if program.network else "zerotrust",
        "return_artifact": program.artifacts,
    }
    if program.env:
        payload["env"] = dict(program.env)
    if program.stdin:
        if program.language not in wrappers.WRAPPERS:
            raise Unavailable(f"A program in {program.language} cannot be given input on Unsandbox.")
        payload["code"] = wrappers.WRAPPERS[program.language](program.code)
        content = base64.b64encode(program.stdin.encode()).decode()
        payload["input_files"] = [{"filename": wrappers.FILENAME, "content": content}]
    return payload
