"""Decides an answer's bucket from a step's `choices` and `match`, with no model."""

import re
import unicodedata
from collections.abc import Collection

from activities.format.conditions import pattern_fits
from activities.format.definitions import MatchRule, Step
from activities.format.values import as_number, exact

_END_PUNCTUATION = ".,;:!?…。、؟।"
_QUOTES = "\"'“”«»„"
# A space between digits matters: 1 1/2 is not 11/2.
_SPACING = re.compile(r"(?<![0-9]) | (?![0-9])")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[, ][0-9]{3})+(?:\.[0-9]*)?")


def decide_by_rule(step: Step, answer: str) -> str | None:
    """The bucket, or None if a model has to decide."""
    bucket = _chosen(step, answer) if step.choices else None
    if bucket is None and step.match:
        plain = _plain(answer)
        fitting = (name for name, rules in step.match.items() if any(_fits(rule, answer, plain) for rule in rules))
        bucket = next(fitting, None)
    return bucket if bucket in step.transitions else None


def _chosen(step: Step, answer: str) -> str | None:
    if not step.select_all:
        label = _label(answer, step.choices)
        return None if label is None else step.choices[label]
    picked = _labels(answer, step.choices)
    if not picked:
        return None
    wanted = {label for label, bucket in step.choices.items() if bucket == "correct"}
    return "correct" if picked == wanted else "incorrect"


def _label(text: str, labels: Collection[str]) -> str | None:
    """The label that was pressed or typed. Labels may differ by case alone, so an exact one wins."""
    text, plain = text.strip(), _plain(text)
    alike = [label for label in labels if label.strip() == text] or [
        label for label in labels if _plain(label) == plain
    ]
    return alike[0] if len(alike) == 1 else None


def _labels(answer: str, labels: Collection[str]) -> set[str] | None:
    """The labels in a list of them, or None if it holds anything else. A label may itself hold commas."""
    parts = re.split(r"([,;\n])", answer)
    longest = max(len(re.split(r"([,;\n])", label)) for label in labels)
    picked, start = set(), 0
    while start < len(parts):
        if not parts[start].strip():
            start += 2
            continue
        for end in range(min(len(parts), start + longest), start, -2):
            text = "".join(parts[start:end])
            # Pressed labels come one to a line, so a line break is never read as mere spacing.
            label = _label(text, labels)
            if label is not None and text.strip().count("\n") <= label.count("\n"):
                break
        else:
            return None
        picked.add(label)
        start = end + 1
    return picked


def _fits(rule: MatchRule, answer: str, plain: str) -> bool:
    if rule.pattern is not None:
        return pattern_fits(rule.pattern, answer.strip(), whole=True)
    if rule.number is not None:
        number = as_number(re.sub("[, ]", "", plain) if _THOUSANDS.fullmatch(plain) else plain)
        return number is not None and abs(exact(number) - exact(rule.number)) <= exact(rule.tolerance)
    return rule.text is not None and _plain(rule.text) == plain


def _plain(text: str) -> str:
    """Text without its case, spacing and end punctuation, and with what phones substitute put back."""
    text = unicodedata.normalize("NFC", text).casefold().replace("’", "'").replace("−", "-")
    text = _SPACING.sub("", " ".join(text.split()))
    return text.lstrip(_QUOTES + "¿¡").rstrip(_QUOTES + _END_PUNCTUATION + "！？") or text
