"""Errors and warnings, each with its place and a likely fix."""

import difflib
import re
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

LONGEST_QUOTE = 60
# Names compared for did-you-mean in one file. Past this, a file with thousands of faults gets general advice.
COMPARISONS = 20_000
# Of each severity. Nobody reads more, and a file made to have a million must not hold up the server.
MAX_PROBLEMS = 1000
QUOTES = "“”‘’„«»\"'"

Severity = Literal["error", "warning"]


class Refused(Exception):
    """Reading cannot go on. The arguments are an offset, a message and a fix."""


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    column: int
    severity: Severity
    message: str
    fix: str

    def describe(self, filename: object) -> str:
        return f"{filename}:{self.line}:{self.column}: {self.severity}: {self.message}. {self.fix}"


def quote(text: str) -> str:
    """An author's text for a message: short, on one line, and harmless to a terminal."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[:LONGEST_QUOTE])
    return f"'{shown}...'" if len(text) > LONGEST_QUOTE else f"'{shown}'"


def did_you_mean(written: str, name: str) -> str:
    if written.strip(QUOTES) == name != written:
        return f"Remove the curly quotes, or type straight ones: {quote(name)}"
    return f"Did you mean {quote(name)}?"


class Findings:
    """Collects the problems of one source text, by offset."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._errors = self._warnings = 0
        self._line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", source))]
        # A set, since a fault inside an anchor is met again at each alias.
        self._problems: set[Problem] = set()
        self._comparisons = 0

    @property
    def problems(self) -> list[Problem]:
        return sorted(self._problems)

    @property
    def has_errors(self) -> bool:
        return self._errors > 0

    @property
    def wants_warnings(self) -> bool:
        return self._warnings <= MAX_PROBLEMS

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        end = self._line_starts[line] if line < len(self._line_starts) else None
        return self.source[self._line_starts[line - 1] : end].rstrip("\r\n")

    def first_word(self, line: int) -> int:
        """The offset at which a line's indentation ends."""
        line = min(line, len(self._line_starts))
        text = self.line_text(line)
        return self._line_starts[line - 1] + len(text) - len(text.lstrip())

    def offset_in_text(self, line: int, column: int) -> int:
        """The offset of a place; one in a line's indentation or dashes counts as the start of its text."""
        line = min(line, len(self._line_starts))
        text = self.line_text(line)
        return self._line_starts[line - 1] + min(len(text), max(column - 1, len(text) - len(text.lstrip(" -"))))

    def error(self, offset: int, message: str, fix: str) -> None:
        self._errors += 1
        self._add(offset, "error", message, fix)
        if self._errors == MAX_PROBLEMS:
            raise Refused(offset, f"Checking stopped after {MAX_PROBLEMS:,} errors", "Correct those, then check again")

    def refuse(self, refusal: Refused) -> None:
        offset, message, fix = refusal.args
        self._add(offset, "error", message, fix)

    def warning(self, offset: int, message: str, fix: str) -> None:
        if self._warnings == MAX_PROBLEMS:
            message, fix = f"Only the first {MAX_PROBLEMS:,} warnings are shown", "Correct those, then check again"
        if self.wants_warnings:
            self._add(offset, "warning", message, fix)
        self._warnings += 1

    def _add(self, offset: int, severity: Severity, message: str, fix: str) -> None:
        sentence = fix if fix.endswith("?") else f"{fix}."
        self._problems.add(Problem(*self.line_and_column(offset), severity, message, sentence))

    def closest(self, written: str, names: Collection[str]) -> str | None:
        self._comparisons += len(names)
        if self._comparisons > COMPARISONS:
            return None
        folded = {name.lower()[:LONGEST_QUOTE]: name for name in sorted(names)}
        found = difflib.get_close_matches(written.strip(QUOTES).lower()[:LONGEST_QUOTE], folded, n=1, cutoff=0.7)
        return folded[found[0]] if found else None

    def suggest(self, written: str, names: Collection[str], otherwise: str) -> str:
        name = self.closest(written, names)
        return otherwise if name is None else did_you_mean(written, name)
