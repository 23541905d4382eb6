"""The part of a step's form that asks: the question, its choices, buckets and hints."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from activities.editor.form import buckets, fields, new_steps, program
from activities.editor.form.destinations import TARGET
from activities.editor.form.sheet import Control, Sheet, unused
from activities.format import editing
from activities.format.definitions import Step

# No bucket has an empty name.
NEW_BUCKET = ""


def form(sheet: Sheet, step: Step) -> dict[str, Any]:
    settings = sheet.fields("", step, sheet.path, fields.QUESTION_SETTINGS)
    usual = sheet.activity.attempt_limit(step.model_copy(update={"max_attempts_per_step": None}))
    sheet.controls["max_attempts_per_step"].placeholder = _("Default: %s") % (usual or _("unlimited"))
    hints, count = (*sheet.path, "hints"), len(step.hints)
    hint = {"attempt": max((hint.attempt for hint in step.hints), default=0) + 1, "text": _("Think again about…")}
    return {
        # Tests say what counts as right in a program.
        "fields": sheet.fields("", step, sheet.path, fields.QUESTION[:1] if step.code else fields.QUESTION),
        "program": step.code and program.form(sheet, step.code),
        "settings": settings,
        "mastery": sheet.fields("", step, sheet.path, fields.MASTERY),
        "choices": [_choice(sheet, step, index, label) for index, label in enumerate(step.choices)],
        "choice_settings": sheet.fields("", step, sheet.path, fields.CHOICES)
        if step.choices or step.shuffle or step.select_all
        else [],
        "add_choice": sheet.button(
            "choice.add", _("Add a choice"), _add_choice, sheet, step, focus=f"choice.{len(step.choices)}"
        ),
        "buckets": [buckets.card(sheet, step, index) for index in range(len(step.buckets))],
        "add_bucket": buckets.adders(sheet, step),
        "hints": [
            {
                "fields": sheet.fields(f"hint.{index}.", one, (*hints, index), fields.HINT),
                "buttons": [
                    sheet.remover(f"hint.{index}", _("hint %d") % (index + 1), (*hints, index), count, "hint.add")
                ],
                "unshown": sheet.unshown((*hints, index)),
            }
            for index, one in enumerate(step.hints)
        ],
        "add_hint": sheet.button(
            "hint.add", _("Add a hint"), sheet.append, hints, count, hint, focus=f"hint.{count}.text"
        ),
    }


def adder(sheet: Sheet, step: Step) -> Control:
    """Turns a step of text into a question, whose right answer leads where the step did."""

    def ask() -> str:
        source, contents = sheet.without(sheet.source, (*sheet.path, TARGET)), new_steps.contents("question")
        if step.next_section_and_step:
            contents["transitions"]["correct"][TARGET] = step.next_section_and_step
        for key, value in contents.items():
            if not getattr(step, key):
                source = editing.set_value(source, (*sheet.path, key), value)
        return source

    return sheet.button("question.add", _("Ask a question here"), ask, focus="question")


def _choice(sheet: Sheet, step: Step, index: int, label: str) -> dict[str, Any]:
    path, name, what = (*sheet.path, "choices", label), f"choice.{index}", _("choice %d") % (index + 1)

    def relabel(typed: str) -> str:
        if not (new := typed.strip()):
            raise editing.CannotEdit(_("A choice needs some words."))
        if new != label and new in step.choices:
            raise editing.CannotEdit(_("Another choice already says that."))
        return sheet.source if new == label else editing.rename_key(sheet.source, path, new)

    options = (
        *(
            (bucket, buckets.in_words(bucket))
            for bucket in dict.fromkeys([*step.buckets, step.choices[label]])
            if bucket
        ),
        (NEW_BUCKET, _("A new kind of answer")),
    )
    return {
        "fields": [
            sheet.add(name, _("Choice %d") % (index + 1), "name", relabel, value=label),
            sheet.add(
                f"{name}.bucket",
                _("Counts as"),
                "pick",
                partial(_point, sheet, step, label),
                value=step.choices[label],
                path=path,
                options=options,
                leaving=(NEW_BUCKET,),
            ),
        ],
        "buttons": [
            *sheet.arrows("choice", what, index, len(step.choices), partial(editing.reorder, sheet.source, path)),
            sheet.remover(name, what, path, len(step.choices), "choice.add"),
        ],
    }


def _add_choice(sheet: Sheet, step: Step) -> str:
    """In a quiz the first choice is right and the rest wrong. In a story each has its own path."""
    bucket = "incorrect" if step.choices else "correct"
    label = unused(_("Another choice"), step.choices, " ")
    return _point(sheet, step, label, bucket if bucket in step.buckets else NEW_BUCKET)


def _point(sheet: Sheet, step: Step, label: str, bucket: str) -> str:
    source = sheet.source
    if bucket == NEW_BUCKET:
        bucket = unused("another_path", [*step.buckets, *step.transitions])
        source = editing.add_bucket(source, step.key, bucket, {}).source
    return editing.set_value(source, (*sheet.path, "choices", label), bucket)
