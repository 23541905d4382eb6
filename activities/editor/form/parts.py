"""The forms of the activity, a section and a step, with the buttons that add, move, copy and delete."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from activities.editor.form import blocks, destinations, fields, new_steps, question
from activities.editor.form.sheet import Control, Outcome, Place, Sheet, unused
from activities.format import editing


def form(sheet: Sheet) -> dict[str, Any]:
    shown = (_activity, _section, _step)[len(sheet.place)](sheet)
    return shown | {"add_steps": _step_adders(sheet), "add_section": _section_adder(sheet)}


def _activity(sheet: Sheet) -> dict[str, Any]:
    return {
        "heading": _("About this activity"),
        "fields": sheet.fields("", sheet.activity, (), fields.ACTIVITY),
        "unshown": sheet.unshown((), "sections"),
    }


def _section(sheet: Sheet) -> dict[str, Any]:
    (index,), sections = sheet.place, sheet.activity.sections
    section, last = sections[index], len(sections) - 1
    name = section.section_id
    return {
        "eyebrow": _("Section"),
        "heading": section.title or name,
        "fields": [
            *sheet.fields("", section, sheet.path, fields.SECTION),
            _id(sheet, "section_id", name, editing.rename_section, name),
        ],
        "actions": [
            _action(
                sheet, "up", _("Move up"), (index - 1,), editing.move_section, name, index - 1, disabled=index == 0
            ),
            _action(
                sheet,
                "down",
                _("Move down"),
                (index + 1,),
                editing.move_section,
                name,
                index + 1,
                disabled=index == last,
            ),
            _action(sheet, "copy", _("Copy"), (index + 1,), editing.copy_section, name, focus="title"),
            _action(
                sheet, "delete", _("Delete"), (max(index - 1, 0),), editing.delete_section, name, disabled=last == 0
            ),
        ],
        "unshown": sheet.unshown(sheet.path, "steps"),
    }


def _step(sheet: Sheet) -> dict[str, Any]:
    (at, index), sections = sheet.place, sheet.activity.sections
    section = sections[at]
    step, asks = section.steps[index], section.steps[index].question is not None

    def move(place: Place, focus: str) -> Outcome:
        edited = editing.move_step(sheet.source, step.key, sections[place[0]].section_id, place[1])
        return Outcome(edited.source, dict(edited.renames), place, focus)

    # Past either end of its section, a step goes into the next.
    up = (at, index - 1) if index else (at - 1, len(sections[at - 1].steps))
    down = (at, index + 1) if index + 1 < len(section.steps) else (at + 1, 0)
    homes = tuple((str(number), other.title or other.section_id) for number, other in enumerate(sections))
    return {
        "eyebrow": section.title,
        "heading": step.title or step.step_id,
        "fields": sheet.fields("", step, sheet.path, fields.STEP),
        "actions": [
            sheet.button("up", _("Move up"), move, up, "up", disabled=up[0] < 0),
            sheet.button("down", _("Move down"), move, down, "down", disabled=down[0] == len(sections)),
            _action(sheet, "copy", _("Copy"), (at, index + 1), editing.copy_step, step.key, focus="title"),
            _action(
                sheet,
                "delete",
                _("Delete"),
                (at, max(index - 1, 0)),
                editing.delete_step,
                step.key,
            ),
        ],
        "text": blocks.form(sheet, "text", _("Text"), sheet.path, step.content_blocks),
        "question": asks and question.form(sheet, step),
        "destination": not asks and destinations.picker(sheet, "destination", step),
        "add_question": not asks and question.adder(sheet, step),
        "filing": [
            _id(sheet, "step_id", step.step_id, editing.rename_step, step.key),
            sheet.add(
                "section",
                _("Section"),
                "pick",
                lambda to: move((int(to), len(sections[int(to)].steps) - (int(to) == at)), "section"),
                value=str(at),
                options=homes,
                leaving=tuple(dict(homes)),
                help=_("Pick another to move this step there."),
            ),
        ],
        "unshown": sheet.unshown(sheet.path),
    }


def _id(sheet: Sheet, key: str, value: str, rename: Callable[..., editing.Edited], old: str) -> Control:
    def write(typed: str) -> editing.Edited | str:
        return sheet.source if typed.strip() == value else rename(sheet.source, old, typed.strip())

    explanation = _("Paths to here follow a rename.")
    return sheet.add(key, _("Short name"), "name", write, value=value, path=(*sheet.path, key), help=explanation)


def _action(
    sheet: Sheet,
    name: str,
    label: str,
    place: Place,
    edit: Callable[..., editing.Edited],
    *arguments: Any,
    focus: str = "",
    disabled: bool = False,
) -> Control:
    def act() -> Outcome:
        edited = edit(sheet.source, *arguments)
        return Outcome(edited.source, dict(edited.renames), place, focus or name)

    return sheet.button(name, label, act, disabled=disabled)


def _step_adders(sheet: Sheet) -> list[Control]:
    """A new step follows the open one, or else ends the open section or the activity."""
    if not (sections := sheet.activity.sections):
        return []
    at = sheet.place[0] if sheet.place else len(sections) - 1
    section = sections[at]
    index = sheet.place[1] + 1 if len(sheet.place) == 2 else len(section.steps)
    return [
        _action(
            sheet,
            f"add.{kind}",
            label,
            (at, index),
            editing.add_step,
            section.section_id,
            index,
            new_steps.step(kind, section),
            focus="title",
        )
        for kind, label in new_steps.labels().items()
    ]


def _section_adder(sheet: Sheet) -> Control:
    sections = sheet.activity.sections
    index = sheet.place[0] + 1 if sheet.place else len(sections)
    section = {
        "section_id": unused("section", (other.section_id for other in sections)),
        "title": unused(_("New section"), (other.title for other in sections), " "),
        "steps": [new_steps.step("text", None)],
    }
    return _action(sheet, "add.section", _("New section"), (index,), editing.add_section, index, section, focus="title")
