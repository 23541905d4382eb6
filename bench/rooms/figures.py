"""What a scenario yields."""

import math
from collections.abc import Iterable

ROUNDS = 5
# A figure is None in a round that had nothing to measure it by, such as a step with no feedback.
Round = dict[str, float | None]


def p95(values: Iterable[float | None]) -> float | None:
    """By nearest rank, so it is always a time that somebody waited."""
    known = sorted(value for value in values if value is not None)
    return known[math.ceil(0.95 * len(known)) - 1] if known else None
