"""Writes new values as YAML. PyYAML's emitter cannot write a fragment, nor a `|` block with an emoji in it."""

import json
import math
import re
from typing import Any

import yaml

from activities.format.editing.document import CannotEdit
from activities.format.tree import CORE, LOADER, MAX_DEPTH, TOO_DEEP

# What YAML refuses, or would take for a line end, unless it is escaped.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
NEEDS_QUOTES = re.compile(r"""^[\s\-?:,\[\]{}#&*!|>'"%@`]|^\.\.\.|[\s:]$|:\s|\s#|[\t\n]|^$""")
NEEDS_QUOTES_IN_BRACKETS = re.compile(r"[,\[\]{}:?]")


def to_yaml(data: Any) -> str:
    """Tidy block YAML for a whole activity."""
    check(data)
    return "\n".join(block(data) if is_filled(data) else [inline(data)]) + "\n"


def check(value: Any, depth: int = 0) -> None:
    """Refuses what an activity cannot hold."""
    if depth > MAX_DEPTH:
        raise CannotEdit(f"{TOO_DEEP[0]}.")
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise CannotEdit("A name must be text.")
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            check(item, depth + 1)
    elif isinstance(value, str):
        if found := re.search("[\0\ud800-\udfff]", value):
            raise CannotEdit(f"The invisible character U+{ord(found[0]):04X} cannot be stored. Delete it.")
    elif not (value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))):
        raise CannotEdit("Only text, ordinary numbers, true, false, lists and mappings can be stored.")


def is_filled(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)


def inline(value: Any, style: str = "", in_brackets: bool = False) -> str:
    """A value on one line. Text gets the given quotes if it can, and any that it needs."""
    if isinstance(value, dict):
        return "{" + ", ".join(inline_entry(key, item) for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline_entry(None, item) for item in value) + "]"
    if not isinstance(value, str):
        return yaml.safe_dump(value).partition("\n")[0]
    if not NEEDS_ESCAPE.search(value):
        if style == "'" and "\n" not in value:
            return "'" + value.replace("'", "''") + "'"
        if style != '"' and _reads_as_itself(value, in_brackets):
            return value
    return NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _reads_as_itself(text: str, in_brackets: bool) -> bool:
    if NEEDS_QUOTES.search(text) or (in_brackets and NEEDS_QUOTES_IN_BRACKETS.search(text)):
        return False
    return LOADER.resolve(yaml.ScalarNode, text, (True, False)) == CORE + "str"


def inline_entry(key: str | None, value: Any, style: str = "") -> str:
    return ("" if key is None else f"{inline(key, in_brackets=True)}: ") + inline(value, style, in_brackets=True)


def literal(text: str) -> tuple[str, list[str]] | None:
    """The header and lines of a `|` block, if the text can be one without an indentation or keep mark."""
    body = text.removesuffix("\n")
    lines = body.split("\n")
    if NEEDS_ESCAPE.search(text) or not lines[-1].strip() or body.lstrip("\n")[0] in " \t":
        return None
    return "|-" if body == text else "|", lines


def block(value: Any, indent: int = 2, indents_lists: bool = True) -> list[str]:
    """The lines of a list or mapping that has something in it."""
    entries = value.items() if isinstance(value, dict) else [(None, item) for item in value]
    return [line for key, item in entries for line in entry(key, item, indent, indents_lists)]


def entry(key: str | None, value: Any, indent: int, indents_lists: bool, style: str = "") -> list[str]:
    """The lines of a mapping's entry, or of a list's item when there is no key."""
    first, *rest = after_mark(value, key is None, indent, indents_lists, style)
    return [("-" if key is None else f"{inline(key)}:") + first, *rest]


def after_mark(value: Any, is_item: bool, indent: int, indents_lists: bool, style: str = "") -> list[str]:
    """What follows a colon or dash: the rest of that line, then lines indented from its key or dash."""
    if is_filled(value):
        lines = block(value, indent, indents_lists)
        if is_item:
            return [" " + lines[0], *shifted(lines[1:], 2)]
        return ["", *shifted(lines, indent if indents_lists or isinstance(value, dict) else 0)]
    if isinstance(value, str) and "\n" in value and (written := literal(value)):
        return [" " + written[0], *shifted(written[1], indent)]
    return [" " + inline(value, style)]


def shifted(lines: list[str], by: int) -> list[str]:
    if by >= 0:
        return [line and " " * by + line for line in lines]
    return [line[:-by].lstrip(" ") + line[-by:] for line in lines]
