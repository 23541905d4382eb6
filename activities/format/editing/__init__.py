"""Edits to an activity's text that change only what they must, and are confirmed by parsing the result.

Each edit works out the data that it intends and makes its splices; `settling` then makes the text agree with that data.
"""

from activities.format.editing.buckets import add_bucket, delete_bucket, rename_bucket
from activities.format.editing.document import CannotEdit
from activities.format.editing.fields import insert, remove, rename_key, reorder, set_value, value_at
from activities.format.editing.outline import Edited
from activities.format.editing.sections import add_section, copy_section, delete_section, move_section, rename_section
from activities.format.editing.steps import add_step, copy_step, delete_step, move_step, rename_step
from activities.format.editing.writing import to_yaml

__all__ = [
    "CannotEdit",
    "Edited",
    "add_bucket",
    "add_section",
    "add_step",
    "copy_section",
    "copy_step",
    "delete_bucket",
    "delete_section",
    "delete_step",
    "insert",
    "move_section",
    "move_step",
    "remove",
    "rename_bucket",
    "rename_key",
    "rename_section",
    "rename_step",
    "reorder",
    "set_value",
    "to_yaml",
    "value_at",
]
