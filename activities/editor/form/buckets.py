"""A card for each kind of answer: its name, reply, feedback, destination and match rules."""

from typing import Any

from django.utils.translation import gettext as _

from activities.editor.form import blocks, destinations, fields
from activities.editor.form.sheet import Control, Sheet, unused
from activities.format import editing
from activities.format.definitions import Step, Transition

TONES = {"correct": "good", "partial_understanding": "warn", "incorrect": "bad"}


def in_words(bucket: str) -> str:
    return bucket.replace("_", " ")


def adders(sheet: Sheet, step: Step) -> list[Control]:
    usual = {
        "correct": _("Correct"),
        "partial_understanding": _("Partly right"),
        "incorrect": _("Incorrect"),
        "off_topic": _("Off topic"),
    }
    offers = {name: label for name, label in usual.items() if name not in step.buckets}
    offers[unused("other_answer", [*step.buckets, *step.transitions])] = _("Another kind")
    focus = f"bucket.{len(step.buckets)}.name"
    return [
        sheet.button(f"bucket.add.{name}", label, editing.add_bucket, sheet.source, step.key, name, {}, focus=focus)
        for name, label in offers.items()
    ]


def card(sheet: Sheet, step: Step, index: int) -> dict[str, Any]:
    bucket, name, source = step.buckets[index], f"bucket.{index}", sheet.source
    path, transition = (*sheet.path, "transitions", bucket), step.transitions.get(bucket) or Transition()
    feedback, feedback_path = transition.ai_feedback, (*path, "ai_feedback")

    def rename(typed: str) -> editing.Edited | str:
        if not (new := "_".join(typed.lower().split())):
            raise editing.CannotEdit(_("Give this kind of answer a name."))
        return source if new == bucket else editing.rename_bucket(source, step.key, bucket, new)

    def ask_for_feedback(ticked: str) -> str:
        return editing.set_value(source, feedback_path, {}) if ticked else sheet.without(source, feedback_path)

    ticked = any(other.ai_feedback for other in step.transitions.values())
    for_all = (step.feedback_tokens_for_ai or step.feedback_prompts) and not ticked
    rules = _rules(sheet, step, bucket, name)
    return {
        "id": name,
        "tone": TONES.get(bucket, ""),
        "chosen_by": [label for label, chosen in step.choices.items() if chosen == bucket],
        "name": sheet.add(
            f"{name}.name", _("Name"), "name", rename, value=in_words(bucket), path=(*sheet.path, "buckets", index)
        ),
        "remove": sheet.button(
            f"{name}.remove",
            _("Remove %s") % in_words(bucket),
            editing.delete_bucket,
            source,
            step.key,
            bucket,
            sign="✕",
            disabled=len(step.buckets) == 1,
            focus="bucket.0.name",
        ),
        "reply": blocks.form(sheet, f"{name}.reply", _("Reply"), path, transition.content_blocks),
        "feedback": [
            sheet.add(
                f"{name}.feedback",
                _("The model writes feedback too"),
                "tick",
                ask_for_feedback,
                value=feedback is not None,
                path=feedback_path,
                help=_("With none ticked, this step gives feedback on every answer.") if for_all else "",
            ),
            *(sheet.fields(f"{name}.feedback.", feedback, feedback_path, fields.FEEDBACK) if feedback else []),
        ],
        "destination": destinations.picker(sheet, f"{name}.destination", step, bucket),
        "rules": rules,
        "add_rule": _rule_adders(sheet, bucket, name, len(rules)),
        "settings": sheet.fields(f"{name}.", transition, path, fields.BUCKET),
        "unshown": sheet.unshown(path),
    }


def _rules(sheet: Sheet, step: Step, bucket: str, name: str) -> list[dict[str, Any]]:
    rules, rows = step.match.get(bucket, []), []
    for index, rule in enumerate(rules):
        path, row = (*sheet.path, "match", bucket, index), f"{name}.rule.{index}"
        kind = next((kind for kind in ("number", "pattern") if kind in sheet.keys(path)), "text")
        # The step's last rule takes the whole of `match` with it.
        gone = path[:-1] if len(rules) == len(step.match) == 1 else path
        remove = sheet.remover(row, _("rule %d") % (index + 1), gone, len(rules), f"{name}.rule.add.text")
        rows.append({"fields": sheet.fields(f"{row}.", rule, path, fields.RULES[kind]), "buttons": [remove]})
    return rows


def _rule_adders(sheet: Sheet, bucket: str, name: str, count: int) -> list[Control]:
    path = (*sheet.path, "match", bucket)
    offers = [
        ("text", _("Add an exact answer"), _("answer")),
        ("number", _("Add a number"), {"number": 0}),
        ("pattern", _("Add a pattern"), {"pattern": "colou?r"}),
    ]
    return [
        sheet.button(
            f"{name}.rule.add.{kind}", label, sheet.append, path, count, rule, focus=f"{name}.rule.{count}.{kind}"
        )
        for kind, label, rule in offers
    ]
