"""Metadata values: how they compare, how they read as text, and the `n+` forms that change them."""

import json
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any

USERS_RESPONSE = "the-users-response"
LLMS_RESPONSE = "the-llms-response"
UNLIMITED = math.inf

# Digits are bounded so that a pasted number cannot make the arithmetic slow.
_UNSIGNED = r"(?:[0-9]{1,100}(?:\.[0-9]{0,100})?|\.[0-9]{1,100})"
_NUMBER = re.compile(rf"[+-]?{_UNSIGNED}(?:[eE][+-]?[0-9]{{1,2}})?")
_AMOUNT = re.compile(rf"n([+-])\s*(-?{_UNSIGNED})\s*")
_RANDOM = re.compile(r"n([+-])\s*random\(\s*(-?[0-9]{1,100})\s*,\s*(-?[0-9]{1,100})\s*\)\s*")
_ITEM = re.compile(r"n([+-]),\s*(\S.*)", re.DOTALL)


def as_number(value: Any) -> int | float | None:
    """The number that a value is or spells. Booleans are not numbers."""
    if isinstance(value, str) and _NUMBER.fullmatch(text := value.strip()):
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def as_boolean(value: Any) -> bool | None:
    """The boolean that a value is or spells."""
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if value == UNLIMITED:
        return "unlimited"
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(as_text, value))
    return json.dumps(value, ensure_ascii=False)


def as_items(value: Any) -> list[Any]:
    """The items of a list or of comma-separated text, trimmed."""
    if isinstance(value, list):
        return [item.strip() if isinstance(item, str) else item for item in value]
    return [item for part in as_text(value).split(",") if (item := part.strip())]


def texts_in(value: Any) -> Iterator[str]:
    """Every text inside a value, the keys of mappings included."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict):
            waiting += [*item, *item.values()]
        elif isinstance(item, list):
            waiting += item


def exact(number: int | float) -> Fraction:
    """The number as it is written in decimal, so that 0.1 + 0.2 is 0.3."""
    return Fraction(str(number))


def equal(left: Any, right: Any) -> bool:
    """Equality in which text may spell a number or a boolean, but 1 is not true."""
    if isinstance(left, bool) or isinstance(right, bool):
        return as_boolean(left) is as_boolean(right)
    if isinstance(left, int | float) or isinstance(right, int | float):
        return as_number(left) == as_number(right)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    return left == right


def is_arithmetic(value: Any) -> bool:
    return isinstance(value, str) and bool(_AMOUNT.fullmatch(value) or _RANDOM.fullmatch(value))


def is_malformed(value: Any) -> bool:
    """Whether a value starts like an `n+` form but is none, and so is stored as written."""
    if not isinstance(value, str) or not value.startswith(("n+", "n-")):
        return False
    return not (is_arithmetic(value) or _ITEM.fullmatch(value))


def evaluate(written: Any, current: Any, random: Random) -> Any:
    """What a key that holds `current` (None if unset) becomes when a file sets it to `written`."""
    if not isinstance(written, str):
        return written
    if form := _AMOUNT.fullmatch(written):
        return _add(current, form[1], Fraction(form[2]))
    if form := _RANDOM.fullmatch(written):
        low, high = sorted((int(form[2]), int(form[3])))
        return _add(current, form[1], Fraction(random.randint(low, high)))
    if form := _ITEM.fullmatch(written):
        item, items = form[2].strip(), as_items(current)
        items = [*items, item] if form[1] == "+" else [other for other in items if not equal(other, item)]
        return items if isinstance(current, list) else ",".join(items)
    return written


def _add(current: Any, sign: str, amount: Fraction) -> int | float:
    total = exact(as_number(current) or 0) + (amount if sign == "+" else -amount)
    # Past 2**53 a float has no fractional part to keep.
    return round(total) if total.denominator == 1 or abs(total) > 2**53 else float(total)
