"""Fit a request to what its server accepts."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

# What may be left out of a request, and the words by which a refusal names it.
WORDS = {
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_completion_tokens",
    "temperature": "temperature",
    "logprobs": r"log_?probs",
    "reasoning_effort": r"reasoning.effort|thinking",
    "stream_options": "stream_options|include_usage",
    "system": r"system\W+(role|message|prompt)|role\b.{0,40}\bsystem|developer instruction|roles must alternate",
}
# Dropped together when a refusal names nothing: a reply is as good without them.
LUXURIES = frozenset({"logprobs", "reasoning_effort", "stream_options"})


@dataclass(frozen=True)
class Request:
    purpose: str
    messages: list[dict[str, Any]] = field(repr=False)
    max_tokens: int
    temperature: float = 0
    top_logprobs: int = 0
    # A reply that is cut off is of no use, so it is worth asking again with headroom.
    needs_whole: bool = False
    # Functions of which the model must call one. Such a request is not streamed.
    tools: list[dict[str, Any]] = field(default_factory=list, repr=False)


def body(request: Request, model: str, *, refused: frozenset[str], reasons: bool, stream: bool) -> dict[str, Any]:
    # Some servers ignore max_completion_tokens silently, so it is only the second choice.
    cap = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
    fields: dict[str, Any] = {"temperature": request.temperature, cap: request.max_tokens}
    if reasons:
        fields[cap] += settings.MODEL_REASONING_HEADROOM
        if settings.MODEL_REASONING_EFFORT:
            fields["reasoning_effort"] = settings.MODEL_REASONING_EFFORT
    if request.top_logprobs and "logprobs" not in refused:
        fields |= {"logprobs": True, "top_logprobs": request.top_logprobs}
    if request.tools:
        fields |= {"tools": request.tools, "tool_choice": "required"}
    if stream:
        fields |= {"stream": True, "stream_options": {"include_usage": True}}
    messages = request.messages
    if "system" in refused and messages[0]["role"] == "system":
        rules, first = messages[0]["content"], messages[1]["content"]
        joined = f"{rules}\n\n{first}" if isinstance(first, str) else [{"type": "text", "text": rules}, *first]
        messages = [{"role": "user", "content": joined}, *messages[2:]]
    return {"model": model, "messages": messages} | {name: fields[name] for name in fields if name not in refused}


def blamed(sent: dict[str, Any], said: str) -> frozenset[str]:
    """What to leave out after this refusal; nothing if there is nothing left to try."""
    present = {*sent, sent["messages"][0]["role"]}
    with suppress(ValueError, TypeError, LookupError):
        said = f"{json.loads(said)['error']['param']} {said}"
    # The first one named is the culprit: the rest of the message may offer others, or quote the whole request.
    named = [
        (found.start(), name)
        for name, words in WORDS.items()
        if name in present and (found := re.search(words, said, re.IGNORECASE))
    ]
    return frozenset({min(named)[1]}) if named else LUXURIES & present
