"""The monthly totals of model use, added up for the usage page."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _

from activities.llm import costs
from people.models import SchoolClass

Row = dict[str, Any]
MONTHS_SHOWN = 12
PURPOSES = {
    "classify": _("Grading"),
    "warm": _("Grading"),
    "feedback": _("Feedback"),
    "rubric": _("Assessments"),
    "translate": _("Translation"),
    "language": _("Translation"),
    "chat": _("Chat"),
    "draw": _("Pictures"),
    "title": _("Room titles"),
    "plan": _("Proposals"),
    "draft": _("Drafting"),
    "tutor": _("Tutor"),
    "check": _("Server tests"),
}


@dataclass
class Total:
    name: Any = ""
    calls: int = 0
    failed: int = 0
    uncounted: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal = Decimal(0)
    percent: int = 0  # of the largest beside it

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def under_a_cent(self) -> bool:
        return 0 < self.cost < Decimal("0.005")

    def add(self, row: Row) -> None:
        for name in (*costs.COUNTS, "cost"):
            setattr(self, name, getattr(self, name) + row[name])


def by_month(last: date) -> list[Total]:
    """The year up to this month, oldest first, with the quiet months in it."""
    months = [last]
    while len(months) < MONTHS_SHOWN:
        months.insert(0, (months[0] - timedelta(days=1)).replace(day=1))
    totals = {month: Total(month) for month in months}
    for row in costs.totals("month", month__range=(months[0], last)):
        totals[row["month"]].add(row)
    return _compared(list(totals.values()))


def by_purpose(month: date) -> list[Total]:
    rows = costs.totals("purpose", month=month)
    return _grouped(rows, lambda row: str(PURPOSES.get(row["purpose"], row["purpose"])))


def by_model(month: date) -> list[Total]:
    return _grouped(costs.totals(month=month), lambda row: row["model"])


def by_class(month: date) -> list[Total]:
    """Two classes of one name stay apart. Those who learn alone are counted together, and so are not named."""
    classes = SchoolClass.objects.values_list("pk", "name", "private")
    keys: dict[int, Any] = {pk: (0, _("Learning alone")) if alone else (pk, name) for pk, name, alone in classes}
    keys[0] = (0, _("No class"))

    def key_of(row: Row) -> Any:
        if row["purpose"] == "draft" and not row["class_id"]:
            return 0, _("Drafting courses")
        return keys.get(row["class_id"], (0, _("Deleted classes")))

    totals = _grouped(costs.totals("class_id", "purpose", month=month), key_of)
    for total in totals:
        total.name = total.name[1]
    return totals


def _grouped(rows: Iterable[Row], name_of: Callable[[Row], Any]) -> list[Total]:
    totals: dict[Any, Total] = defaultdict(Total)
    for row in rows:
        totals[name_of(row)].add(row)
    for name, total in totals.items():
        total.name = name
    return _compared(sorted(totals.values(), key=lambda total: (-total.cost, -total.tokens, -total.calls)))


def _compared(totals: list[Total]) -> list[Total]:
    """By cost, or by tokens where everything was free."""
    sizes = [total.cost for total in totals]
    if not any(sizes):
        sizes = [Decimal(total.tokens) for total in totals]
    largest = max(sizes, default=0)
    for total, size in zip(totals, sizes, strict=True):
        total.percent = max(1, round(100 * size / largest)) if size else 0
    return totals
