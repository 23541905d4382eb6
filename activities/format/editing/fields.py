"""Edits to any value, by its path of keys and list indexes."""

from copy import deepcopy
from typing import Any

from activities.format.editing.change import Change, holds, look_up
from activities.format.editing.document import parse
from activities.format.tree import Path


def value_at(source: str, path: Path) -> Any:
    """Plain data, or None if absent. Where the format wants text, an unquoted `yes` or `1912` is that text."""
    return deepcopy(look_up(parse(source).data, path))


def set_value(source: str, path: Path, value: Any) -> str:
    """Makes any missing parents. Of a list or mapping, only the parts that differ are rewritten."""
    change = Change(source)
    change.set(path, value)
    return change.finish()


def remove(source: str, path: Path) -> str:
    """A key that is already absent is no fault."""
    change = Change(source)
    if path and isinstance(path[-1], str) and not holds(look_up(change.data, path[:-1]), path[-1]):
        return source
    change.remove(path)
    return change.finish()


def insert(source: str, list_path: Path, index: int, value: Any) -> str:
    change = Change(source)
    change.insert(list_path, index, value)
    return change.finish()


def rename_key(source: str, path: Path, new_name: str) -> str:
    change = Change(source)
    change.rename_key(path, new_name)
    return change.finish()


def reorder(source: str, path: Path, new_index: int) -> str:
    """Moves a list's item or a mapping's entry so that it ends up at `new_index`."""
    change = Change(source)
    change.reorder(path, new_index)
    return change.finish()
