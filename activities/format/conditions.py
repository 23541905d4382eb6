"""Conditions: mappings such as `{score_gte: 3}`, in which every entry must hold."""

import math
import operator
from collections.abc import Mapping
from typing import Any

import regex

from .values import as_boolean, as_items, as_number, as_text, equal

BUILT_IN_NAMES = frozenset(
    {"username", "current_section", "current_step", "max_attempts", "current_attempt", "attempts_remaining"}
)
PATTERN_SECONDS = 0.1
MAX_REPEATS = 100_000

_COMPARISONS = {"_gt": operator.gt, "_gte": operator.ge, "_lt": operator.lt, "_lte": operator.le}
_SUFFIXES = sorted(
    [*_COMPARISONS, "_ne", "_between", "_contains", "_not_contains", "_matches", "_exists", "_not_exists"],
    key=len,
    reverse=True,
)


def split_key(key: str) -> list[tuple[str, str]]:
    """The readings of an entry's key as (name, suffix): with its longest suffix, if any, then whole."""
    for suffix in _SUFFIXES:
        if key.endswith(suffix) and key != suffix:
            return [(key.removesuffix(suffix), suffix), (key, "")]
    return [(key, "")]


def holds(condition: Mapping[str, Any] | None, lookup: Mapping[str, Any]) -> bool:
    """Whether a condition holds, given the metadata and built-in names in `lookup`."""
    return not condition or all(_entry_holds(key, wanted, lookup) for key, wanted in condition.items())


def fault(key: str, value: Any) -> str | None:
    """Why an entry can never be tested, if it cannot."""
    suffix = split_key(key)[0][1]
    if suffix == "_between" and _range(value) is None:
        return f"'{key}' needs two numbers, the lower one first, as in [1, 10]"
    if suffix == "_matches":
        if isinstance(value, list | dict):
            return f"'{key}' needs a regular expression in quotes"
        return pattern_fault(as_text(value))
    return None


def pattern_fault(pattern: str) -> str | None:
    # Compiling writes out every required repeat, with no time limit, and the counts of nested groups multiply.
    counts = [(group, int(count[:9]) or 1) for group, count in regex.findall(r"(\)?)\{0*([0-9]+)", pattern)]
    ungrouped = sum(count for group, count in counts if not group) or 1
    if ungrouped * math.prod(count for group, count in counts if group) > MAX_REPEATS:
        return f"This regular expression asks for more than {MAX_REPEATS:,} repeats"
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        return f"This is not a valid regular expression ({error})"
    return None


def pattern_fits(pattern: str, text: str, *, whole: bool = False) -> bool:
    """Whether the pattern is found in the text, or is the whole of it. One that runs out of time does not fit."""
    try:
        return bool((regex.fullmatch if whole else regex.search)(pattern, text, timeout=PATTERN_SECONDS))
    except TimeoutError:
        return False


def _entry_holds(key: str, wanted: Any, lookup: Mapping[str, Any]) -> bool:
    readings = split_key(key)
    # A key that only looks suffixed, such as `map_exists`, is read whole when it is set and `map` is not.
    name, suffix = next((reading for reading in readings if reading[0] in lookup), readings[0])
    value = lookup.get(name)
    match suffix:
        case "" | "_ne":
            return equal(value, wanted) == (suffix == "")
        case "_contains" | "_not_contains":
            item = wanted.strip() if isinstance(wanted, str) else wanted
            return any(equal(other, item) for other in as_items(value)) == (suffix == "_contains")
        case "_exists" | "_not_exists":
            inverted = as_boolean(wanted) is False
            return ((name in lookup) == (suffix == "_exists")) != inverted
        case "_matches":
            return pattern_fits(as_text(wanted), as_text(value))
    number = as_number(lookup.get(name, 0))
    if number is None:
        return False
    if suffix == "_between":
        ends = _range(wanted)
        return ends is not None and ends[0] <= number <= ends[1]
    bound = as_number(wanted)
    return bound is not None and _COMPARISONS[suffix](number, bound)


def _range(value: Any) -> tuple[float, float] | None:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return None
    low, high = map(as_number, value)
    return (low, high) if low is not None and high is not None and low <= high else None
