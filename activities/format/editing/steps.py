"""Adding, copying, deleting, moving and renaming steps, each named by its key, `section_id:step_id`."""

from typing import Any

from activities.format.editing import outline
from activities.format.editing.change import Change, look_up
from activities.format.editing.document import CannotEdit
from activities.format.editing.outline import Edited, Placed, find_section, find_step, step_ids, steps_path
from activities.format.editing.targets import lead_past, retarget, retarget_step


def add_step(source: str, section_id: str, index: int, step: dict[str, Any]) -> Edited:
    """A step whose id is missing or taken gets a free one."""
    change = Change(source)
    section = find_section(change.data, section_id)
    step = outline.with_free_id(step, "step", step_ids(change.data, section))
    change.insert(steps_path(section), index, step)
    return Edited(change.finish(), select=f"{section_id}:{step['step_id']}")


def copy_step(source: str, key: str) -> Edited:
    change = Change(source)
    step = find_step(change.data, key)
    new_id = outline.free_id(step.step_id, step_ids(change.data, step.section))
    new_key = f"{step.section_id}:{new_id}"
    change.copy(steps_path(step.section), step.position)
    copy = look_up(change.data, (*steps_path(step.section), step.position + 1))
    copy["step_id"] = new_id
    retarget_step(copy, {key: new_key})
    return Edited(change.finish(), select=new_key)


def delete_step(source: str, key: str) -> Edited:
    """Whatever led to the step now leads to where it went on to."""
    change = Change(source)
    step = find_step(change.data, key)
    _keep_a_step(change, step)
    others = [other for other in outline.steps_in(change.data, step.section) if other.path != step.path]
    lead_past(change.data, [step])
    change.remove(step.path)
    return Edited(change.finish(), select=others[min(step.position, len(others) - 1)].key)


def move_step(source: str, key: str, section_id: str, index: int) -> Edited:
    """The step ends up at `index`. If its id is taken in its new section, it gets a free one."""
    change = Change(source)
    step = find_step(change.data, key)
    if section_id == step.section_id:
        change.reorder(step.path, index)
        return Edited(change.finish(), select=key)
    section = find_section(change.data, section_id)
    _keep_a_step(change, step)
    new_id = outline.free_id(step.step_id, step_ids(change.data, section))
    place = change.move(steps_path(step.section), step.position, steps_path(section), index)
    change.set((*steps_path(section), place, "step_id"), new_id)
    return _renamed(change, key, f"{section_id}:{new_id}")


def rename_step(source: str, key: str, new_id: str) -> Edited:
    change = Change(source)
    step = find_step(change.data, key)
    if new_id == step.step_id:
        return Edited(source, select=key)
    outline.check_id(new_id, step_ids(change.data, step.section), "step")
    step.fields["step_id"] = new_id
    return _renamed(change, key, step.key)


def _renamed(change: Change, key: str, new_key: str) -> Edited:
    # When two steps had the same id, what pointed at it still finds the other.
    renames = {} if any(step.key == key for step in outline.all_steps(change.data)) else {key: new_key}
    retarget(change.data, renames)
    return Edited(change.finish(), renames, new_key)


def _keep_a_step(change: Change, step: Placed) -> None:
    if len(step_ids(change.data, step.section)) == 1:
        raise CannotEdit("This is the only step in its section. Add another first, or delete the section.")
