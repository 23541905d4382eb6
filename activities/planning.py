"""Rewriting grading instructions from the cases that they got wrong. It needs no stored step."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_noop

from activities.llm import endpoints, prompts
from activities.llm.gateway import complete
from activities.llm.quirks import Request

MOST_MISSES = 24
# Characters read of all the cases together, which leaves room for the rest in the model's context.
CASES_LIMIT, BUILTIN_CASES_LIMIT = 14_000, 6000
MORE_WORDS, TOKENS_A_WORD = 150, 3
QUOTED_WORDS = 5
FENCE = re.compile(r"```\w*\n(.*)\n```", re.DOTALL)
# In scripts that are written without spaces, each character counts as a word.
WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[^\W_]+")
UNFINISHED = gettext_noop("The model did not write a whole set of instructions. Try again, or use a stronger model.")


class NoProposal(Exception):
    """The model replied, but with nothing that could be used."""


def planner() -> endpoints.Endpoint:
    return endpoints.resolve(settings.MODEL_FOR_PLANNING)


def propose(instructions: str, misses: Sequence[Any], *, question: str = "", buckets: Sequence[str] = ()) -> str:
    """`misses` are JSON values, oldest first, of which the latest are read. Raises ModelUnavailable or NoProposal."""
    misses, endpoint = misses[-MOST_MISSES:], planner()
    room = BUILTIN_CASES_LIMIT if endpoint.builtin else CASES_LIMIT
    words = len(WORD.findall(instructions)) + MORE_WORDS
    messages = prompts.messages(
        "plan",
        words=str(words),
        question=question,
        buckets=", ".join(buckets),
        instructions=instructions.strip() or "(none yet)",
        # As JSON, a case stays on its line and cannot pass for another.
        cases="\n".join(prompts.shorten(json.dumps(miss, ensure_ascii=False), room // len(misses)) for miss in misses),
    )
    reply = complete(endpoint, Request("plan", messages, words * TOKENS_A_WORD, needs_whole=True))
    text = reply.text.strip()
    text = fenced[1].strip() if (fenced := FENCE.fullmatch(text)) else text
    if not text or reply.cut_off or reply.finish_reason == "content_filter":
        raise NoProposal(UNFINISHED)
    return text


def quotations(text: str, answers: Iterable[str], known: str) -> list[str]:
    """The answers that `text` repeats, whole or for several words running, where the `known` text did not."""
    written, before = _spaced(WORD.findall(text.casefold())), _spaced(WORD.findall(known.casefold()))
    return [
        answer
        for answer in dict.fromkeys(answers)
        if any(passage in written and passage not in before for passage in _passages(answer))
    ]


def _passages(answer: str) -> list[str]:
    words = WORD.findall(answer.casefold())
    starts = range(max(1, len(words) - QUOTED_WORDS + 1)) if words else ()
    return [_spaced(words[start : start + QUOTED_WORDS]) for start in starts]


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
