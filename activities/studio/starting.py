"""New drafts, from a template or another activity."""

from contextlib import suppress

from django.db import transaction

from activities import access, attachments, drafts
from activities.format import editing
from activities.models import Activity
from people.models import User


def from_source(source: str, title: str, teacher: User) -> Activity:
    # A draft too broken to be given a title is still copied.
    with suppress(editing.CannotEdit):
        source = editing.set_value(source, ("title",), title)
    return drafts.create(source, teacher, title)


@transaction.atomic
def copy(activity: Activity, title: str, teacher: User) -> Activity:
    """Its editors copy the draft. Anyone else gets the published version, and only the media that it shows."""
    original = drafts.of(activity) if access.may_edit(teacher, activity) else activity.published
    assert original is not None, "the library holds only what is published"
    made = from_source(original.source, title, teacher)
    attachments.copy_all(activity, made)
    return made
