"""Finds sections and steps in a draft's data, which may be missing anything or hold the wrong type anywhere."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from activities.format.editing import writing
from activities.format.editing.change import look_up
from activities.format.editing.document import CannotEdit
from activities.format.problems import quote
from activities.format.tree import Path


@dataclass(frozen=True)
class Edited:
    source: str
    # The new key of each step whose key changed.
    renames: dict[str, str] = field(default_factory=dict)
    # The step to show next.
    select: str | None = None


@dataclass(frozen=True)
class Placed:
    """A step's data, and where it is."""

    section_id: str
    section: int
    position: int
    fields: dict[str, Any]

    @property
    def step_id(self) -> str:
        return id_of(self.fields, "step_id")

    @property
    def key(self) -> str:
        return f"{self.section_id}:{self.step_id}"

    @property
    def path(self) -> Path:
        return (*steps_path(self.section), self.position)


def steps_path(section: int) -> Path:
    return ("sections", section, "steps")


def id_of(part: Any, key: str) -> str:
    return name if isinstance(name := look_up(part, (key,)), str) else ""


def listed(part: Any, key: str) -> list[Any]:
    return items if isinstance(items := look_up(part, (key,)), list) else []


def mapped(part: Any, key: str) -> dict[str, Any]:
    return entries if isinstance(entries := look_up(part, (key,)), dict) else {}


def all_steps(data: Any) -> Iterator[Placed]:
    for section_index, section in enumerate(listed(data, "sections")):
        for index, step in enumerate(listed(section, "steps")):
            if isinstance(step, dict):
                yield Placed(id_of(section, "section_id"), section_index, index, step)


def steps_in(data: Any, section: int) -> list[Placed]:
    return [step for step in all_steps(data) if step.section == section]


def step_ids(data: Any, section: int) -> list[str]:
    return [step.step_id for step in steps_in(data, section)]


def section_ids(data: Any) -> list[str]:
    return [id_of(section, "section_id") for section in listed(data, "sections")]


def find_step(data: Any, key: str) -> Placed:
    for step in all_steps(data):
        if step.key == key:
            return step
    raise CannotEdit(f"There is no step {quote(key)} in the draft.")


def find_section(data: Any, section_id: str) -> int:
    for index, section in enumerate(listed(data, "sections")):
        if isinstance(section, dict) and id_of(section, "section_id") == section_id:
            return index
    raise CannotEdit(f"There is no section {quote(section_id)} in the draft.")


def check_id(name: str, taken: Collection[str], kind: str) -> None:
    writing.check(name)
    if not name.strip():
        raise CannotEdit(f"A {kind} needs an id.")
    if ":" in name or not name.isprintable():
        raise CannotEdit(f"A {kind}'s id must be one line with no colon, since targets are written section:step.")
    if name in taken:
        raise CannotEdit(f"There is already a {kind} called {quote(name)} here. Choose another id.")


def free_id(name: str, taken: Collection[str]) -> str:
    """The name itself if it is free, else the name with the first number that makes it so."""
    if name not in taken:
        return name
    stem = re.sub(r"_\d{1,3}$", "", name)
    return next(free for number in count(2) if (free := f"{stem}_{number}") not in taken)


def with_free_id(part: dict[str, Any], kind: str, taken: Collection[str]) -> dict[str, Any]:
    key = f"{kind}_id"
    name = free_id(id_of(part, key) or kind, taken)
    check_id(name, taken, kind)
    return {key: name} | part | {key: name}
