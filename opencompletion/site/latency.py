"""How quickly models have answered lately, from a bounded part of the usage log."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from activities.models import ModelCall
from opencompletion.site.usage_figures import PURPOSES

MOST_CALLS = 20_000
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


class Call(NamedTuple):
    created: datetime
    purpose: str
    model: str
    seconds: float
    ok: bool


@dataclass
class Timing:
    """Times are those of calls that succeeded, since a refusal is quick and would flatter them."""

    purpose: str
    calls: int
    failed: int
    median: float | None
    slow: float | None  # the 95th percentile


@dataclass
class Period:
    timings: list[Timing]
    cut_at: datetime | None  # Set if it had more calls than were read.

    @property
    def longest(self) -> float:
        return max((timing.slow or 0 for timing in self.timings), default=0)


def latest_calls() -> list[Call]:
    """The last day's, newest first."""
    calls = ModelCall.objects.filter(created__gte=timezone.now() - DAY).order_by("-created")
    return [Call(*row) for row in calls.values_list(*Call._fields)[:MOST_CALLS]]


def period(calls: list[Call], length: timedelta) -> Period:
    since = timezone.now() - length
    within = [call for call in calls if call.created >= since]
    names = {purpose: str(name) for purpose, name in PURPOSES.items()}
    groups: dict[str, list[Call]] = defaultdict(list)
    for call in within:
        if call.purpose != "warm":  # The built-in model reading ahead, which nobody waits for.
            groups[names.get(call.purpose, call.purpose)].append(call)
    timings = [_timing(name, group) for name, group in sorted(groups.items())]
    return Period(timings, within[-1].created if len(within) == MOST_CALLS else None)


def _timing(purpose: str, calls: list[Call]) -> Timing:
    times = sorted(call.seconds for call in calls if call.ok)
    median, slow = (times[math.ceil(len(times) * percent / 100) - 1] if times else None for percent in (50, 95))
    return Timing(purpose, len(calls), len(calls) - len(times), median, slow)
