"""Adding, copying, deleting, moving and renaming sections."""

from typing import Any

from activities.format.editing import outline
from activities.format.editing.change import Change
from activities.format.editing.document import CannotEdit
from activities.format.editing.outline import Edited, find_section, section_ids, steps_in
from activities.format.editing.targets import lead_past, retarget, retarget_step


def add_section(source: str, index: int, section: dict[str, Any]) -> Edited:
    """A section whose id is missing or taken gets a free one."""
    change = Change(source)
    section = outline.with_free_id(section, "section", section_ids(change.data))
    return _showing(change, change.insert(("sections",), index, section))


def copy_section(source: str, section_id: str) -> Edited:
    """Targets within the section point within the copy."""
    change = Change(source)
    index = find_section(change.data, section_id)
    new_id = outline.free_id(section_id, section_ids(change.data))
    change.copy(("sections",), index)
    renames = _give_id(change, index + 1, new_id)
    for step in steps_in(change.data, index + 1):
        retarget_step(step.fields, renames)
    return _showing(change, index + 1)


def delete_section(source: str, section_id: str) -> Edited:
    change = Change(source)
    index = find_section(change.data, section_id)
    others = len(section_ids(change.data)) - 1
    if not others:
        raise CannotEdit("This is the only section. Add another first.")
    if steps := steps_in(change.data, index):
        lead_past(change.data, steps)
    change.remove(("sections", index))
    return _showing(change, min(index, others - 1))


def move_section(source: str, section_id: str, index: int) -> Edited:
    change = Change(source)
    change.reorder(("sections", find_section(change.data, section_id)), index)
    return _showing(change, find_section(change.data, section_id))


def rename_section(source: str, section_id: str, new_id: str) -> Edited:
    change = Change(source)
    index = find_section(change.data, section_id)
    if new_id == section_id:
        return _showing(change, index)
    outline.check_id(new_id, section_ids(change.data), "section")
    renames = _give_id(change, index, new_id)
    # When two sections had the same id, what pointed into the other still does.
    for step in outline.all_steps(change.data):
        renames.pop(step.key, None)
    retarget(change.data, renames)
    return _showing(change, index, renames)


def _give_id(change: Change, index: int, new_id: str) -> dict[str, str]:
    renames = {step.key: f"{new_id}:{step.step_id}" for step in steps_in(change.data, index)}
    change.set(("sections", index, "section_id"), new_id)
    return renames


def _showing(change: Change, index: int, renames: dict[str, str] | None = None) -> Edited:
    first = next((step.key for step in steps_in(change.data, index)), None)
    return Edited(change.finish(), renames or {}, first)
