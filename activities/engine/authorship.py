"""Tracks which texts in metadata hold a player's words, so that templates can show those words as plain text.

Texts are tracked rather than keys, so the mark follows a value into lists, copies and temporary keys.
"""

import re
from typing import Any

from activities.format.inert import is_risky
from activities.format.values import texts_in

from .memory import Memory

_MARKUP = frozenset("\\`[]$|~*_<>&#\"'")


def mark_answer(memory: Memory, answer: str) -> None:
    if is_risky(answer):
        memory.typed[answer] = ["", answer]


def mark_derived(memory: Memory, before: dict[str, Any], recipe: str, answer: str = "") -> None:
    """Mark the new texts that the author's `recipe`, such as a script, made from the answer or from earlier ones."""
    mark_answer(memory, answer)
    if not memory.typed:
        return
    known = set(texts_in(before))
    fresh = {text for text in texts_in(memory.values) if text not in known and text not in memory.typed}
    if not fresh:
        return
    words = {piece for pieces in memory.typed.values() for piece in pieces[1::2] if piece}
    # A recipe may have reshaped what it read, so any markup that a player typed there is suspect wherever it turns up.
    read = texts_in([value for key, value in before.items() if key in recipe])
    suspects = _MARKUP & set(answer).union(*(piece for text in read for piece in memory.typed.get(text, [])[1::2]))
    for text in fresh:
        pieces = _split(text, [word for word in words if word in text], suspects, recipe)
        if len(pieces) > 1:
            memory.typed[text] = pieces


def _split(text: str, words: list[str], suspects: frozenset[str], recipe: str) -> list[str]:
    """The text as pieces that alternate between the author's and a player's."""
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pieces: list[str] = []
    for index, part in enumerate(re.split(f"({longest_first})", text) if words else [text]):
        found = [mark for mark in suspects if mark in part]
        if index % 2 or not found or part in recipe:
            pieces.append(part)
        else:
            start, end = min(map(part.index, found)), max(map(part.rindex, found)) + 1
            pieces += [part[:start], part[start:end], part[end:]]
    return pieces
