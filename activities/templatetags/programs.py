from typing import Any

from django import template

register = template.Library()


@register.filter
def tally(tests: list[dict[str, Any]]) -> dict[str, int | None]:
    passes = [test["passed"] for test in tests]
    return {"passed": sum(passes), "first_failure": None if all(passes) else passes.index(False)}
