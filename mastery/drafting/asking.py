"""The one way that drafting calls a model."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from activities.llm import endpoints, prompts
from activities.llm.endpoints import Endpoint
from activities.llm.gateway import complete
from activities.llm.quirks import Request
from activities.llm.wire import Reply
from mastery.models import CachedReply

PURPOSE = "draft"
KEPT_FOR = timedelta(days=30)


class Written(str):
    """A reply. One that is `cut_off` stops in mid-flow, so its last line is not to be trusted."""

    cut_off = False

    @property
    def whole_lines(self) -> str:
        return self.rpartition("\n")[0] if self.cut_off else self


@dataclass
class Tally:
    use_cache: bool = True
    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


_tally: ContextVar[Tally | None] = ContextVar("tally", default=None)


@contextmanager
def counting(use_cache: bool = True) -> Iterator[Tally]:
    """Counts what this thread asks inside the block."""
    tally = Tally(use_cache)
    token = _tally.set(tally)
    try:
        yield tally
    finally:
        _tally.reset(token)


def model(heavy: bool = False) -> Endpoint:
    return endpoints.resolve((heavy and settings.MODEL_FOR_HEAVY_DRAFTING) or settings.MODEL_FOR_DRAFTING)


def ask(
    prompt_name: str,
    messages: list[dict[str, Any]],
    max_tokens: int,
    heavy: bool = False,
    *,
    begin: str = "",
    temperature: float = 0,
) -> Written:
    """The whole reply, which starts with `begin`. Raises the gateway's ModelUnavailable."""
    endpoint, tally = model(heavy), _tally.get() or Tally()
    asked = [endpoint.url, endpoint.model, prompts.version(prompt_name), messages, max_tokens, begin, temperature]
    key = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
    if tally.use_cache and (text := _recall(key)) is not None:
        tally.cached += 1
        return Written(text)
    reply = fetch(endpoint, Request(PURPOSE, messages, max_tokens, temperature, needs_whole=True), begin)
    tally.calls += 1
    tally.input_tokens += reply.input_tokens or 0
    tally.output_tokens += reply.output_tokens or 0
    written = Written(reply.text.replace("\0", ""))
    written.cut_off = reply.cut_off or reply.finish_reason == "content_filter"
    if tally.use_cache and not written.cut_off and written.strip() != begin.strip():
        _keep(key, written)
    return written


def fetch(endpoint: Endpoint, request: Request, begin: str) -> Reply:
    """The built-in model carries on from `begin`. Other servers may not, so they are asked to start with it."""
    if not begin:
        return complete(endpoint, request)
    *earlier, last = request.messages
    if endpoint.builtin:
        # A word's token holds the space before it, so a trailing space would spoil the next word.
        messages = [*earlier, last, {"role": "assistant", "content": begin.rstrip(" ")}]
    else:
        messages = [*earlier, {**last, "content": f"{last['content']}\n\nBegin your reply with exactly:\n{begin}"}]
    reply = complete(endpoint, replace(request, messages=messages))
    rest = reply.text if endpoint.builtin else _after(begin, reply.text)
    # The gateway trims a reply, and with it the space after a label or a word.
    gap = " " if rest[:1].strip() and (begin[-1] in ":.,?!" or begin[-1].isalnum()) else ""
    return replace(reply, text=begin + gap + rest)


def _after(begin: str, text: str) -> str:
    """What follows `begin`, even if the model put a greeting before it or emphasis round it."""
    pieces = r"[\s*]*".join(map(re.escape, re.findall(r"\w+|\S", begin)))
    found = re.search(rf"^[ *#]*{pieces}\** *", text, re.IGNORECASE | re.MULTILINE)
    rest = text[found.end() :] if found else text
    return rest.lstrip("\n") if begin.endswith("\n") else rest


def _recall(key: str) -> str | None:
    with _briefly():
        fresh = CachedReply.objects.filter(key=key, created__gte=timezone.now() - KEPT_FOR)
        return fresh.values_list("text", flat=True).first()


def _keep(key: str, text: str) -> None:
    with _briefly():
        CachedReply.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()
        CachedReply.objects.bulk_create([CachedReply(key=key, text=str(text))], ignore_conflicts=True)


@contextmanager
def _briefly() -> Iterator[None]:
    """A worker's thread must not keep a connection while it waits on a model."""
    try:
        yield
    finally:
        if not connection.in_atomic_block:
            connection.close()
