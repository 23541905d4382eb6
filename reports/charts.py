"""The figures behind the report's pictures."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from reports.selection import STATUS_LABELS
from rooms.results.ordering import naturally
from rooms.results.rule import COMPLETED

BY_CLASS, BY_ROSTER = "class", "roster:"
MOST_COLUMNS = 30


class Mark(NamedTuple):
    """One learner, as a chart needs them."""

    status: str
    overdue: bool
    group: str


class Bar:
    def __init__(self, marks: Sequence[Mark], name: str = "") -> None:
        self.name, self.total = name, len(marks)
        self.counts = Counter(mark.status for mark in marks)
        self.completed = self.counts[COMPLETED]
        self.overdue = sum(mark.overdue for mark in marks)

    def shares(self) -> list[tuple[str, int, int, str]]:
        """Each status that somebody has, how many have it, how many come before them in the bar, and its label."""
        shares, before = [], 0
        for status, label in STATUS_LABELS.items():
            if count := self.counts[status]:
                shares.append((status, count, before, str(label)))
                before += count
        return shares


def group_of(by: str, class_name: str, details: dict[str, str] | None) -> str:
    return class_name if by == BY_CLASS else str((details or {}).get(by.removeprefix(BY_ROSTER), ""))


def bars_by_group(marks: Iterable[Mark]) -> list[Bar]:
    """Those who are in no group come last."""
    groups = defaultdict(list)
    for mark in marks:
        groups[mark.group].append(mark)
    order = sorted(groups, key=lambda name: (not name, naturally(name)))
    return [Bar(groups[name], name or _("Not given")) for name in order]


class Timeline(NamedTuple):
    days: int  # in each column
    columns: list[tuple[date, int]]
    last: date
    most: int


def timeline(moments: Iterable[datetime]) -> Timeline | None:
    """How many fall in each day, or in each few weeks if they are spread widely. One day makes no picture."""
    zone = timezone.get_current_timezone()
    days = Counter(moment.astimezone(zone).date() for moment in moments)
    if len(days) < 2:
        return None
    first, last = min(days), max(days)
    span = (last - first).days + 1
    step = 1 if span <= MOST_COLUMNS else 7 * -(-span // (7 * MOST_COLUMNS))
    counts = [0] * -(-span // step)
    for day, count in days.items():
        counts[(day - first).days // step] += count
    return Timeline(step, [(first + timedelta(place * step), n) for place, n in enumerate(counts)], last, max(counts))
