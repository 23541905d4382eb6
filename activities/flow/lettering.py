"""Fitting text into a width. The reader's font is not known, so widths are estimated on the generous side."""

from functools import lru_cache
from unicodedata import combining, east_asian_width


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if combining(character):
        return 0
    if east_asian_width(character) in "WF":
        return 1.2
    if character in "mwMW@%—…":
        return 0.95
    if character in " fijlrtI.,:;!'()-":
        return 0.36
    return 0.72 if character.isupper() else 0.61


def wrap(text: str, ems: float, most_lines: int) -> list[str]:
    """Breaks at spaces and underscores where it can, and ends with an ellipsis if the text does not fit."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while rest and len(lines) < most_lines:
        fits = _fitting(rest, ems)
        if fits == len(rest):
            return [*lines, rest]
        if len(lines) == most_lines - 1:
            return [*lines, f"{rest[: _fitting(rest, ems - 1)].rstrip()}…"]
        cut = max(rest.rfind(" ", 0, fits + 1), rest.rfind("_", 0, fits)) + 1 or fits
        lines.append(rest[:cut].rstrip())
        rest = rest[cut:]
    return lines


def _fitting(text: str, ems: float) -> int:
    for index, character in enumerate(text):
        if (ems := ems - _ems(character)) < 0:
            return index
    return len(text)
