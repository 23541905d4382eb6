"""What differs between two texts, and two people's changes to one text put together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

CONTEXT = 3
MAX_LINES = 3000
# Marking words takes time in the square of a line's length.
MAX_WORDS = 300
HEADING = re.compile(r"\s*(?:- +)?(?:step|section)_id: *([^#]+)")


@dataclass(frozen=True)
class Line:
    kind: str  # place, same, removed or added
    number: int | None
    # Each run of text, with whether it is the part that changed.
    runs: list[tuple[str, bool]]


@dataclass(frozen=True)
class Differences:
    lines: list[Line]
    cut_short: bool


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def compare(before: str, after: str) -> Differences:
    old, new = ([line.rstrip("\r\n") for line in _lines(text)] for text in (before, after))
    lines = list(islice(_compare(old, new), MAX_LINES + 1))
    return Differences(lines[:MAX_LINES], len(lines) > MAX_LINES)


def _compare(old: list[str], new: list[str]) -> Iterator[Line]:
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT):
        first = next(start for kind, _, _, start, _ in group if kind != "equal")
        headings = filter(None, map(HEADING.match, reversed(new[: first + 1])))
        yield Line("place", None, [(next((found[1].strip("\"' ") for found in headings), ""), False)])
        for kind, start, end, new_start, new_end in group:
            if kind == "equal":
                yield from (Line("same", n + 1, [(new[n], False)]) for n in range(new_start, new_end))
                continue
            paired, shift = end - start == new_end - new_start, new_start - start
            for n in range(start, end):
                yield Line("removed", n + 1, _runs(old[n], new[n + shift] if paired else old[n]))
            for n in range(new_start, new_end):
                yield Line("added", n + 1, _runs(new[n], old[n - shift] if paired else new[n]))


def _runs(line: str, other: str) -> list[tuple[str, bool]]:
    words, others = (re.findall(r"\w+|\s+|.", text) for text in (line, other))
    if line == other or max(len(words), len(others)) > MAX_WORDS:
        return [(line, False)]
    changes = SequenceMatcher(None, words, others).get_opcodes()
    return [("".join(words[start:end]), kind != "equal") for kind, start, end, _, _ in changes if start < end]


def combine(base: str, mine: str, theirs: str) -> str | None:
    """`base` with both sets of changes, or None if they touch the same lines."""
    lines = _lines(base)
    changes = {
        (start, end, "".join(side[new_start:new_end]))
        for side in (_lines(mine), _lines(theirs))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, lines, side).get_opcodes()
        if kind != "equal"
    }
    combined, reached = "", -1
    for start, end, text in sorted(changes):
        if start <= reached:
            return None
        combined += "".join(lines[max(reached, 0) : start]) + text
        reached = end
    return combined + "".join(lines[max(reached, 0) :])
