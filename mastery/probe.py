"""Testing out of a skill with up to three questions. Pure: no database, model or clock."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

PARTS = ("apply", "understand", "construct")
WAIT = timedelta(days=7)


class Verdict(NamedTuple):
    """The part to ask next or, once there is none, the probe's result."""

    next_part: str = ""
    mastered: bool = False
    score: float = 0.0


def may_begin(state: str, review_since: datetime | None, now: datetime) -> bool:
    """Whether a new probe may start. One that is under way (`probing`) is resumed instead."""
    if state == "needs_review":
        return review_since is not None and now - review_since >= WAIT
    return state == "not_started"


def judge(scores: Mapping[str, float], threshold: float, critical: bool) -> Verdict:
    if (applied := scores.get("apply")) is None:
        return Verdict("apply")
    if applied < 0.5:
        return Verdict()
    if (understood := scores.get("understand")) is None:
        return Verdict("understand")
    # Rounded, or a sum that is exactly on a bar could fall a hair short of it.
    early = round(0.6 * applied + 0.4 * understood, 12)
    if early == 1 and not critical:
        return Verdict(mastered=True, score=early)
    if early < 0.55:
        return Verdict(score=early)
    if (constructed := scores.get("construct")) is None:
        return Verdict("construct")
    score = round(0.45 * applied + 0.15 * understood + 0.4 * constructed, 12)
    return Verdict(mastered=score >= threshold, score=score)
