"""A model's side of a conversation, with as much of the history as its context holds."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from django.conf import settings

from activities.llm import gateway, prompts
from activities.llm.endpoints import Endpoint
from activities.llm.quirks import Request

REPLY_TOKENS = 2048
# The built-in model reads only some tens of tokens a second, so it is given far less than its context holds.
BUILTIN_HISTORY_TOKENS, BUILTIN_REPLY_TOKENS, BUILTIN_WORDS = 600, 200, "100"
INSTRUCTION_TOKENS, LINE_TOKENS, PICTURE_TOKENS = 200, 8, 1100
BYTES_A_TOKEN = 3  # English takes about four, and a Chinese character three.


class CannotSee(gateway.RequestRefused):
    """The server refused a request whose last message has a picture."""


@dataclass(frozen=True)
class Line:
    speaker: str  # empty for the model
    text: str
    jpeg: bytes = field(default=b"", repr=False)

    @property
    def tokens(self) -> int:
        return LINE_TOKENS + len(self.text.encode()) // BYTES_A_TOKEN + (PICTURE_TOKENS if self.jpeg else 0)


def fit(lines: Sequence[Line], tokens: int) -> list[Line]:
    """The latest lines that fit, beginning with a person's. The last is always there, shortened if need be."""
    last = lines[-1]
    while last.tokens > tokens and len(last.text) > 100:
        last = replace(last, text=prompts.shorten(last.text, len(last.text) * 3 // 4))
    kept, left = [last], tokens - last.tokens
    for line in reversed(lines[:-1]):
        if (left := left - line.tokens) < 0:
            break
        kept.append(line)
    while not kept[-1].speaker:
        kept.pop()
    return kept[::-1]


def reply(endpoint: Endpoint, lines: Sequence[Line], on_text: Callable[[str], None]) -> str:
    if endpoint.thinks_untagged is None:
        gateway.check(endpoint)  # Nothing is streamed until one whole reply has shown how the server thinks.
    if endpoint.builtin:
        cap, room = BUILTIN_REPLY_TOKENS, BUILTIN_HISTORY_TOKENS
    else:
        cap = min(REPLY_TOKENS, settings.MODEL_CONTEXT_TOKENS // 4)
        room = settings.MODEL_CONTEXT_TOKENS - cap - INSTRUCTION_TOKENS
    kept = fit(lines, room)
    while True:
        request = Request("chat", _messages(kept, BUILTIN_WORDS if endpoint.builtin else ""), cap, temperature=0.7)
        try:
            written = gateway.complete(endpoint, request, on_text)
        except gateway.RequestRefused as refusal:
            kept = _less(kept, refusal)
        else:
            return f"{written.text}…" if written.cut_off and written.text else written.text


def _less(lines: list[Line], refusal: gateway.RequestRefused) -> list[Line]:
    """What to try after a refusal: the context may be smaller than we were told, or the model may have no eyes."""
    *earlier, last = lines
    if any(line.jpeg for line in earlier):
        return [*(replace(line, jpeg=b"") for line in earlier), last]
    if earlier:
        return fit(lines, last.tokens + sum(line.tokens for line in earlier) // 3)
    raise CannotSee(refusal.notice, str(refusal)) if last.jpeg else refusal


def _messages(lines: Sequence[Line], words: str) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [prompts.messages("chat", words=words)[0]]
    # Some servers insist that the two roles take turns.
    for by_people, run in groupby(lines, lambda line: bool(line.speaker)):
        turn = list(run)
        said = "\n\n".join(f"{line.speaker}: {line.text}" if by_people else line.text for line in turn)
        content: Any = prompts.MARKUP.sub("&lt;", said)
        if pictures := [_picture(line.jpeg) for line in turn if line.jpeg]:
            content = [{"type": "text", "text": content}, *pictures]
        messages.append({"role": "user" if by_people else "assistant", "content": content})
    return messages


def _picture(jpeg: bytes) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}}
