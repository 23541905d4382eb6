"""The two calls. Neither reads or stores anything of a class."""

import threading
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from activities import grading, planning
from activities.api.gate import endpoint
from activities.api.orders import Deciding, Planning, as_text
from activities.llm import endpoints

INSUFFICIENT = "insufficient"
_builtin = threading.Lock()


def _turn_at(model: endpoints.Endpoint) -> AbstractContextManager[object]:
    """The built-in model takes decisions in order, so a flood of calls must wait here and not ahead of a class."""
    return _builtin if model.builtin else nullcontext()


@endpoint(Deciding)
def decide(order: Deciding) -> dict[str, Any]:
    names = [option.name for option in order.options]
    meanings = [f"{option.name}: {option.description}" for option in order.options if option.description]
    instructions = "\n".join([order.instructions, *meanings]).strip()
    state: dict[str, Any] = {}
    if order.answer is not None and order.state:
        state = order.state if isinstance(order.state, dict) else {"state": order.state}
    judged = as_text(order.state) if order.answer is None else order.answer
    with _turn_at(endpoints.resolve("")):
        made = grading.decide(instructions, state, names, judged, question=order.question)
    return {
        "choice": made.option if made.sure else INSUFFICIENT,
        "sure": made.sure,
        "likeliest": made.option,
        "probabilities": _for_each(names, made.probabilities or {made.option: 1.0}),
        "measured": bool(made.probabilities),
        "stage": made.stage,
        "model": made.model,
        "prompt_version": made.prompt_version,
    }


def _for_each(names: list[str], known: dict[str, float]) -> dict[str, float]:
    """A server tells only of its likeliest tokens. The options that it passed over share what is left."""
    left = max(0.0, 1 - sum(known.values())) / max(1, len(names) - len(known))
    shares = {name: known.get(name, left) for name in names}
    total = sum(shares.values())
    return {name: share / total if total else 1 / len(names) for name, share in shares.items()}


@endpoint(Planning)
def plan(order: Planning) -> dict[str, Any]:
    cases = [order.transcript] if isinstance(order.transcript, str) else order.transcript
    return {
        "rules": planning.propose(order.prompt, cases),
        "cases_read": min(len(cases), planning.MOST_MISSES),
        "model": planning.planner().model,
    }
