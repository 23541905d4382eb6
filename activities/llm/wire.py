"""One HTTP exchange with a chat server. Retrying is the gateway's job.

The `openai` client sends the request, but replies are read as plain JSON: building its typed object for every
streamed token would cost more processor time than the rest of a turn.
"""

import json
import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import httpx2
import openai

from activities.llm import stopping
from activities.llm.endpoints import Endpoint

CONNECT_SECONDS = 5
MAX_REPLY_BYTES = 16 * 1024 * 1024


class WireFault(Exception):
    """No usable reply. The message is safe to log; `said`, the server's own words, may quote the request."""

    def __init__(self, message: str, status: int | None = None, said: str = "", wait: float | None = None) -> None:
        super().__init__(message)
        self.status, self.said, self.wait = status, said, wait


@dataclass
class Reply:
    text: str = ""
    finish_reason: str = ""
    reasoned: bool = False
    logprobs: list[dict[str, Any]] = field(default_factory=list)  # one entry a token, if the server gave them
    input_tokens: int | None = None
    output_tokens: int | None = None
    tool_calls: list[tuple[str, str]] = field(default_factory=list)  # each function's name, and its arguments as JSON

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == "length"


def exchange(
    endpoint: Endpoint, purpose: str, body: dict[str, Any], deadline: float, on_growth: Callable[[str], None] | None
) -> Reply:
    """Send `body` and read the reply, handing `on_growth` all of the text so far whenever there is more."""
    reply = Reply()
    with closing(_send(endpoint, "/chat/completions", body, deadline, purpose)) as response:
        chunks = _chunks(response, deadline)
        if "event-stream" in response.headers.get("content-type", ""):
            for event in _events(chunks):
                if _absorb(reply, event) and on_growth:
                    on_growth(reply.text)
        else:
            _absorb(reply, b"".join(chunks))
    if not reply.finish_reason or reply.finish_reason == "error":
        raise WireFault("the reply broke off before its end")
    return reply


def fetch(endpoint: Endpoint, route: str, body: dict[str, Any] | None, deadline: float) -> bytes:
    """The whole reply from another of the server's routes. With no body, it is a GET."""
    with closing(_send(endpoint, route, body, deadline)) as response:
        return b"".join(_chunks(response, deadline))


def _let_stop(request: httpx2.Request) -> None:
    if stop := stopping.current.get():
        request.extensions["trace"] = stop.trace
        request.headers["Connection"] = "close"


@cache
def _client(endpoint: Endpoint, stoppable: bool) -> openai.OpenAI:
    # The pool polls every idle connection on each call, so it keeps only a classroom's worth.
    # A call that may be stopped has a connection to itself.
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0 if stoppable else 32, keepalive_expiry=30)
    # A client with its own transport ignores the environment's proxies.
    transport = httpx2.HTTPTransport(uds=endpoint.socket, limits=limits) if endpoint.builtin else None
    return openai.OpenAI(
        base_url=endpoint.url,
        api_key=endpoint.key or "none",
        max_retries=0,
        http_client=httpx2.Client(transport=transport, limits=limits, event_hooks={"request": [_let_stop]}),
    )


def _send(
    endpoint: Endpoint, route: str, body: dict[str, Any] | None, deadline: float, purpose: str = ""
) -> httpx2.Response:
    """Redirects are not followed, so no reply can send us to another host."""
    left = max(deadline - time.monotonic(), 0.01)
    options: openai.RequestOptions = {
        "timeout": httpx2.Timeout(left, connect=min(left, CONNECT_SECONDS)),
        "headers": {"X-Purpose": purpose} if endpoint.builtin else {},
    }
    try:
        client = _client(endpoint, stopping.current.get() is not None)
        send: Any = client.get if body is None else partial(client.post, content=json.dumps(body).encode())
        response: httpx2.Response = send(route, cast_to=httpx2.Response, options=options, stream=True)
    # The library's errors can quote the key or the request, so none is chained.
    except openai.APIStatusError as error:
        status = error.status_code
        raise WireFault(f"HTTP {status}", status, error.response.text, _retry_after(error.response.headers)) from None
    except openai.APITimeoutError:
        raise WireFault("no reply in time") from None
    except (openai.APIConnectionError, httpx2.HTTPError):
        raise WireFault("no connection") from None
    except (httpx2.InvalidURL, UnicodeError):
        raise WireFault("its address or key is malformed") from None
    return response


def _retry_after(headers: httpx2.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 < (seconds := float(headers[name]) * unit) < math.inf:
                return seconds
    return None


def _chunks(response: httpx2.Response, deadline: float) -> Iterator[bytes]:
    size = 0
    try:
        for chunk in response.iter_bytes():
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise WireFault("the reply is too large")
            if time.monotonic() > deadline:  # the client's own timeout is for each read
                raise WireFault("no reply in time")
            yield chunk
    except httpx2.HTTPError:
        raise WireFault("the reply broke off before its end") from None


def _events(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()) not in (b"", b"[DONE]"):
                yield data


def _absorb(reply: Reply, data: bytes) -> bool:
    """Add a whole completion, or one streamed piece of it, to the reply. True if it held text."""
    text = ""
    try:
        part = json.loads(data.decode(errors="replace"))
        if usage := part.get("usage"):
            reply.input_tokens = _count(usage.get("prompt_tokens"))
            reply.output_tokens = _count(usage.get("completion_tokens"))
            reply.reasoned |= bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        if choices := part.get("choices"):
            choice = choices[0]
            message = choice.get("delta") or choice.get("message") or {}
            text = message.get("content") or ""
            reply.text += text
            if message.get("reasoning") or message.get("reasoning_content"):
                reply.reasoned = True
            for call in message.get("tool_calls") or []:
                reply.tool_calls.append((call["function"].get("name"), call["function"].get("arguments")))
            if logprobs := choice.get("logprobs"):
                reply.logprobs += logprobs.get("content") or []
            reply.finish_reason = choice.get("finish_reason") or reply.finish_reason
    except (ValueError, TypeError, AttributeError, LookupError):
        raise WireFault("the reply is not a chat completion") from None
    return bool(text)


def _count(tokens: object) -> int | None:
    return tokens if isinstance(tokens, int) and tokens >= 0 else None
