"""A transition's metadata operations, in their fixed order."""

from collections.abc import Iterator
from random import Random
from typing import Any

from activities.format.definitions import Transition, WeightedValue
from activities.format.values import LLMS_RESPONSE, USERS_RESPONSE, evaluate

from .authorship import mark_answer, mark_derived
from .memory import Memory


def operate(transition: Transition, memory: Memory, answer: str, random: Random) -> None:
    """Apply everything but the values that wait for feedback."""
    if transition.metadata_clear:
        memory.clear()
    for key, written, temporary in _both(transition.metadata_add, transition.metadata_tmp_add):
        _assign(memory, key, written, temporary, answer, random)
    for key, written, temporary in _both(transition.metadata_append, transition.metadata_tmp_append):
        items = _as_list(written)
        if USERS_RESPONSE in items:
            mark_answer(memory, answer)
        ready = [answer if item == USERS_RESPONSE else item for item in items if item != LLMS_RESPONSE]
        if ready or not items:
            _append(memory, key, ready, temporary)
    for key in transition.metadata_remove:
        memory.remove(key)
    drawn = _both(_draw(transition.metadata_random, random), _draw(transition.metadata_tmp_random, random))
    weighted = _both(
        _draw_weighted(transition.metadata_weighted_random, random),
        _draw_weighted(transition.metadata_tmp_weighted_random, random),
    )
    for key, written, temporary in (*drawn, *weighted):
        _assign(memory, key, written, temporary, answer, random)


def stores(transition: Transition, placeholder: str) -> bool:
    """Whether a transition stores `the-users-response` or `the-llms-response` under some key."""
    return any(placeholder in _as_list(value) for _, _, value in transition.writes())


def store_feedback(transition: Transition, memory: Memory, text: str) -> None:
    for key, written, temporary in _both(transition.metadata_add, transition.metadata_tmp_add):
        if written == LLMS_RESPONSE:
            memory.set(key, text, temporary=temporary)
    for key, written, temporary in _both(transition.metadata_append, transition.metadata_tmp_append):
        if LLMS_RESPONSE in _as_list(written):
            _append(memory, key, [text], temporary)


def _both(lasting: dict[str, Any], temporary: dict[str, Any]) -> Iterator[tuple[str, Any, bool]]:
    yield from ((key, value, False) for key, value in lasting.items())
    yield from ((key, value, True) for key, value in temporary.items())


def _assign(memory: Memory, key: str, written: Any, temporary: bool, answer: str, random: Random) -> None:
    if written == USERS_RESPONSE:
        mark_answer(memory, answer)
        memory.set(key, answer, temporary=temporary)
    elif written != LLMS_RESPONSE:
        current = memory.values.get(key)
        value = evaluate(written, current, random)
        before = dict(memory.values)
        memory.set(key, value, temporary=temporary)
        if isinstance(value, str | list) and value is not written:
            mark_derived(memory, before, f"{key},{written}")


def _append(memory: Memory, key: str, items: list[Any], temporary: bool) -> None:
    current = memory.values.get(key)
    memory.set(key, [*([] if current is None else _as_list(current)), *items], temporary=temporary)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _draw(options: dict[str, Any], random: Random) -> dict[str, Any]:
    """An item for every key with a list, and just one of the other keys."""
    drawn = {key: random.choice(value) for key, value in options.items() if isinstance(value, list)}
    if scalars := [key for key in options if key not in drawn]:
        key = random.choice(scalars)
        drawn[key] = options[key]
    return drawn


def _draw_weighted(options: dict[str, list[WeightedValue]], random: Random) -> dict[str, Any]:
    drawn = {}
    for key, entries in options.items():
        heaviest = max(entry.weight for entry in entries)  # scaled, so that huge weights cannot add up to infinity
        drawn[key] = random.choices(entries, [entry.weight / heaviest for entry in entries])[0].value
    return drawn
