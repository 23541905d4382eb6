"""Adding, renaming and deleting a step's buckets, in every field that names them."""

from typing import Any

from activities.format.editing.change import Change
from activities.format.editing.document import CannotEdit
from activities.format.editing.outline import Edited, Placed, find_step, listed, mapped
from activities.format.problems import quote

KEYED_BY_BUCKET = ("transitions", "match", "random_buckets")


def add_bucket(source: str, key: str, name: str, transition: dict[str, Any]) -> Edited:
    """A transition that is already written under that name is kept."""
    change = Change(source)
    step = find_step(change.data, key)
    buckets = listed(step.fields, "buckets")
    _check_name(name, buckets)
    change.insert((*step.path, "buckets"), len(buckets), name)
    if name not in mapped(step.fields, "transitions"):
        change.set((*step.path, "transitions", name), transition)
    return Edited(change.finish(), select=key)


def rename_bucket(source: str, key: str, old: str, new: str) -> Edited:
    change = Change(source)
    step = _step_with(change, key, old)
    if new == old:
        return Edited(source, select=key)
    _check_name(new, listed(step.fields, "buckets"))
    for field in KEYED_BY_BUCKET:
        if old in mapped(step.fields, field):
            change.rename_key((*step.path, field, old), new)
    responses = [listed(prompt, "buckets_to_respond") for prompt in listed(step.fields, "feedback_prompts")]
    for names in (listed(step.fields, "buckets"), *responses):
        names[:] = [new if name == old else name for name in names]
    choices = mapped(step.fields, "choices")
    choices.update({label: new for label, bucket in choices.items() if bucket == old})
    return Edited(change.finish(), select=key)


def delete_bucket(source: str, key: str, name: str) -> Edited:
    """Its transition, match rules, chance and choices go with it."""
    change = Change(source)
    step = _step_with(change, key, name)
    responses = [listed(prompt, "buckets_to_respond") for prompt in listed(step.fields, "feedback_prompts")]
    # An emptied buckets_to_respond stays, since without it the feedback would be given for every bucket.
    for names in (listed(step.fields, "buckets"), *responses):
        names[:] = [other for other in names if other != name]
    labels = [label for label, bucket in mapped(step.fields, "choices").items() if bucket == name]
    for field, entry in [*((field, name) for field in KEYED_BY_BUCKET), *(("choices", label) for label in labels)]:
        if entry in (entries := mapped(step.fields, field)):
            del entries[entry]
            if not entries and field != "transitions":
                del step.fields[field]
    return Edited(change.finish(), select=key)


def _step_with(change: Change, key: str, name: str) -> Placed:
    step = find_step(change.data, key)
    if name not in listed(step.fields, "buckets") and name not in mapped(step.fields, "transitions"):
        raise CannotEdit(f"This step has no bucket called {quote(name)}.")
    return step


def _check_name(name: str, taken: list[Any]) -> None:
    if not name.strip() or not name.isprintable():
        raise CannotEdit("A bucket needs a name, on one line.")
    if name in taken:
        raise CannotEdit(f"This step already has a bucket called {quote(name)}. Choose another name.")
