"""The list from which a teacher picks where a step or bucket leads."""

from django.utils.translation import gettext as _

from activities.editor.form import new_steps
from activities.editor.form.sheet import Control, Outcome, Sheet
from activities.format import editing, routes
from activities.format.definitions import END, Step, Transition
from activities.format.tree import Path

TARGET = "next_section_and_step"
# No target can be spelt like this.
NEW = "new"


def picker(sheet: Sheet, name: str, step: Step, bucket: str | None = None) -> Control | None:
    """None for a list of branches, which the form leaves alone."""
    target = step.next_section_and_step if bucket is None else _transition(step, bucket).next_section_and_step
    if isinstance(target, list):
        return None
    path, usual = _path(sheet, bucket), _usual(step, bucket)
    named = {END: _("End the activity")} | ({} if bucket is None else {step.key: _("Ask again")})
    several = len(sheet.activity.sections) > 1
    for section in sheet.activity.sections:
        for other in section.steps:
            if other.key != step.key:
                title = other.title or other.step_id
                named[other.key] = f"{section.title} / {title}" if several else title
    default = _("Default: %s") % named.get(usual, usual)
    if usual == step.following != END:
        default = _("Default: the next step (%s)") % named.get(usual, usual)
    if target and target not in named:
        named[target] = _("Not found: %s") % target

    def write(picked: str) -> str | Outcome:
        if picked == NEW:
            return _branch_off(sheet, step, bucket, target or usual)
        return editing.set_value(sheet.source, path, picked) if picked else sheet.without(sheet.source, path)

    options = (("", default), *named.items(), (NEW, _("A new step…")))
    return sheet.add(
        name, _("Then go to"), "pick", write, value=target or "", path=path, options=options, leaving=(NEW,)
    )


def _transition(step: Step, bucket: str) -> Transition:
    return step.transitions.get(bucket) or Transition()


def _path(sheet: Sheet, bucket: str | None) -> Path:
    return (*sheet.path, TARGET) if bucket is None else (*sheet.path, "transitions", bucket, TARGET)


def _usual(step: Step, bucket: str | None) -> str:
    """Where it would lead with no target of its own."""
    if bucket is None:
        return step.following
    bare = _transition(step, bucket).model_copy(update={TARGET: None})
    return routes.outcomes(step.model_copy(update={"transitions": {bucket: bare}}), bucket)[0]


def _branch_off(sheet: Sheet, step: Step, bucket: str | None, onward: str) -> Outcome:
    """Put a new step on this one path, leading on to where the path went. Other buckets lead where they did."""
    section, after = sheet.activity.sections[sheet.place[0]], sheet.place[1] + 1
    index, source = after, sheet.source
    new = new_steps.step("text", section)
    if bucket is not None or onward != step.following:
        new[TARGET] = onward
    # Keep the branches in the order that they were made. Nothing falls through from these.
    for other in section.steps[after:] if bucket is not None else []:
        if (
            other.question is not None
            or not other.next_section_and_step
            or other.key == onward
            or other.key not in step.destinations
        ):
            break
        index += 1
    for name in routes.playable_buckets(step) if bucket is not None and index == after else []:
        falls_through = step.transitions[name].next_section_and_step is None and _usual(step, name) == step.following
        if falls_through and name != bucket and name not in step.random_buckets:
            source = editing.set_value(source, _path(sheet, name), step.following)
    source = editing.add_step(source, section.section_id, index, new).source
    source = editing.set_value(source, _path(sheet, bucket), f"{section.section_id}:{new['step_id']}")
    return Outcome(source, place=(sheet.place[0], index), focus="title")
