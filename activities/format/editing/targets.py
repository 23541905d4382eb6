"""Keeps targets pointing at the right steps, in a draft's data."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from activities.format.definitions import END, Activity
from activities.format.editing.outline import Placed, all_steps, id_of, listed, mapped

TARGET = "next_section_and_step"
SCRIPTS = ("pre_script", "processing_script", "post_script")
# Python's comments and strings. A pattern, unlike the tokeniser, also copes with a script that does not compile.
COMMENT_OR_STRING = re.compile(r"""#.*|('''|\"\"\")((?s:\\.|.)*?)\1|(['"])((?:\\(?s:.)|[^\\\n])*?)\3""")


def retarget(data: Any, renames: dict[str, str]) -> None:
    for step in all_steps(data):
        retarget_step(step.fields, renames)
    # Parts kept at the top of the file for aliases to use change too, so that they can stay shared.
    for key in data.keys() - Activity.model_fields.keys():
        _retarget_shared(data[key], renames)


def _retarget_shared(value: Any, renames: dict[str, str]) -> None:
    if isinstance(value, dict):
        for key, inner in value.items():
            if key in (TARGET, "goto") and isinstance(inner, str):
                value[key] = renames.get(inner, inner)
            elif key in SCRIPTS and isinstance(inner, str):
                value[key] = _in_script(inner, renames)
            else:
                _retarget_shared(inner, renames)
    elif isinstance(value, list):
        for inner in value:
            _retarget_shared(inner, renames)


def retarget_step(step: dict[str, Any], renames: dict[str, str]) -> None:
    for holder, key in _targets(step):
        holder[key] = renames.get(holder[key], holder[key])
    for key in SCRIPTS:
        if isinstance(script := step.get(key), str):
            step[key] = _in_script(script, renames)


def _targets(step: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each mapping that holds a target, with the key that it is under."""
    for holder in (step, *mapped(step, "transitions").values()):
        if id_of(holder, TARGET):
            yield holder, TARGET
        yield from ((branch, "goto") for branch in listed(holder, TARGET) if id_of(branch, "goto"))


def _in_script(script: str, renames: dict[str, str]) -> str:
    def renamed(found: re.Match[str]) -> str:
        quotes, text = found[1] or found[3], found[2] or found[4]
        if text not in renames:
            return found[0]
        return quotes + renames[text].replace("\\", "\\\\").replace(quotes[0], "\\" + quotes[0]) + quotes

    return COMMENT_OR_STRING.sub(renamed, script) if any(key in script for key in renames) else script


def lead_past(data: Any, doomed: Collection[Placed]) -> None:
    """Points whatever leads to steps that are about to be deleted at where those steps lead."""
    steps = list(all_steps(data))
    paths = {step.path for step in doomed}
    kept = {step.key: step for step in steps if step.path not in paths}
    gone = {step.key for step in doomed} - kept.keys()
    keys = [step.key for step in steps]
    following = dict(zip(keys, [*keys[1:], END], strict=True))
    onward = following | {step.key: jump for step in steps if (jump := _jump(step)) in following or jump == END}

    def kept_after(key: str) -> list[str]:
        return [*(later for later in keys[keys.index(key) + 1 :] if later in kept), END]

    def heir(key: str) -> str:
        trail = _trail(key, onward, gone)
        return trail[-1] if trail[-1] not in gone else kept_after(key)[0]

    heirs = {key: heir(key) for key in gone}
    content = gone | {key for key, step in kept.items() if step.fields.get("question") is None}
    for step in kept.values():
        for holder, key in list(_targets(step.fields)):
            if holder[key] not in gone:
                continue
            # A way back must not become a step that leads to itself, or a circle that never asks anything.
            through = content if _jump(step) else ()
            options = [heirs[holder[key]], *kept_after(step.key)]
            holder[key] = next(option for option in options if step.key not in _trail(option, onward, through))
            if through:
                onward[step.key] = holder[key]
    retarget(data, heirs)


def _jump(step: Placed) -> str:
    return id_of(step.fields, TARGET) if step.fields.get("question") is None else ""


def _trail(key: str, onward: dict[str, str], through: Collection[str]) -> list[str]:
    """The steps passed from a key, as far as the first that is not among `through` or is met again."""
    trail = [key]
    while key in through and (key := onward[key]) not in trail:
        trail.append(key)
    return trail
