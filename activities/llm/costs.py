"""What calls cost at the administrator's prices, and whether the monthly cap stops the next."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import Sum
from django.utils import timezone

from people import configuration

MILLION = 1_000_000
COUNTS = ("calls", "failed", "uncounted", "input_tokens", "output_tokens")
# A student's answer waits on these, so the cap never stops them. Nor does it stop the test of a server.
ALWAYS_MADE = frozenset({"classify", "warm", "feedback", "rubric", "translate", "language", "check"})


def this_month() -> date:
    return timezone.localdate().replace(day=1)


def totals(*by: str, **chosen: Any) -> list[dict[str, Any]]:
    """Each of COUNTS and the `cost`, for every model and each value of the fields named."""
    rows = apps.get_model("activities", "MonthlyUsage").objects.filter(**chosen).values("model", *by)
    summed = rows.annotate(**{f"all_{name}": Sum(name) for name in COUNTS}).order_by()
    found = [{name.removeprefix("all_"): value for name, value in row.items()} for row in summed]
    return [row | {"cost": _cost(row)} for row in found]


def price_of(model: str) -> dict[str, Decimal]:
    """For a million tokens of `input` and of `output`, and for a `picture`. A part with no price is left out."""
    return {part: Decimal(price) for part, price in configuration.current().model_prices.get(model, {}).items()}


def stopped_by_cap(purpose: str, model: str) -> bool:
    """Makes a query only if there is a cap, and this call is one that it could stop."""
    cap = configuration.current().monthly_cap
    if cap is None or purpose in ALWAYS_MADE or not any(price_of(model).values()):
        return False
    try:
        return sum(row["cost"] for row in totals(month=this_month())) >= cap
    finally:
        # A worker's thread must not keep a connection while it waits on a model.
        if not connection.in_atomic_block:
            connection.close()


def _cost(row: Mapping[str, Any]) -> Decimal:
    price = price_of(row["model"])
    tokens = row["input_tokens"] * price.get("input", 0) + row["output_tokens"] * price.get("output", 0)
    return Decimal(tokens) / MILLION + (row["calls"] - row["failed"]) * price.get("picture", 0)
