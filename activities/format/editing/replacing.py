"""Replaces one value, keeping its quoting or block style, its anchor and the comment beside it."""

import re
import textwrap
from typing import Any

from activities.format.editing import writing
from activities.format.editing.document import Document, Slot, Splice, is_block_text
from activities.format.tree import Mapping, Scalar

FOLD_AT = 100
COMMENT = re.compile(r"[ \t]+#[^\r\n]*")
LINE_END = re.compile(r"\r\n?|\n")
BLANKS = re.compile(r"[ \r\n]*")


def replace(document: Document, slot: Slot, value: Any) -> Splice:
    node, text, end = slot.node, document.text, document.end(slot)
    if node is document.root:
        before = document.newline if document.column(node.start) else ""
        lines = writing.to_yaml(value).replace("\n", document.newline)
        return node.start, end, before + (lines if end == len(text) else lines.removesuffix(document.newline))
    style = node.style if isinstance(node, Scalar) else ""
    # Only a mapping can be merged, so one that becomes something else gives up its anchor.
    keeps_anchor = node.anchor and (isinstance(value, dict) or not isinstance(node, Mapping))
    anchor = f" &{node.anchor}" if keeps_anchor else ""
    if slot.in_brackets:
        written = f"{anchor} {writing.inline(value, style, in_brackets=True)}"
        if slot.key and node.start == end:  # `{a}` and `{a: }` both leave the value out
            return slot.key.end, end, f":{written}"
        return node.start, end, written[1:]

    lines_after = _lines(document, slot, value, style)
    is_block = is_block_text(node) or document.is_indented(slot)
    if len(lines_after) == 1 and not (is_block or writing.is_filled(value)) and node.start < end:
        return node.start, end, (anchor + lines_after[0])[1:]
    first, *rest = lines_after
    column = document.column(slot.start)
    if anchor and not slot.key and writing.is_filled(value):  # on the dash's line, it would mark the first key
        first, rest = "", [" " + first, *rest]
    comments = _comments(document, slot, is_block)
    rest = writing.shifted(rest, column)
    end = document.line_end(end)
    # A block's last line end is part of its text, so the file cannot stop short of it.
    last = [""] if rest and end == len(text) else []
    return slot.head, end, document.newline.join([anchor + first + comments, *rest, *last])


def _comments(document: Document, slot: Slot, is_block: bool) -> str:
    """The comments after the key, and after the value or its block mark."""
    text, node = document.text, slot.node
    stop = document.line_end(document.opening(node)) if is_block_text(node) else document.opening(node)
    found = re.findall(r"[ \t]*#[^\r\n]*", text[slot.head : stop])
    if not is_block and (beside := COMMENT.match(text, node.end)):
        found.append(beside[0])
    return "".join(comment if comment[0] != "#" else f" {comment}" for comment in found)


def _lines(document: Document, slot: Slot, value: Any, style: str) -> list[str]:
    if isinstance(value, str) and (lines := _as_block_text(document, slot, value, style)):
        return lines
    if not writing.is_filled(value):
        return [" " + writing.inline(value, style)]
    return writing.after_mark(value, slot.key is None, document.indent, document.indents_lists)


def _as_block_text(document: Document, slot: Slot, value: str, style: str) -> list[str] | None:
    node, end, column = slot.node, document.end(slot), document.column(slot.start)
    keeps_quotes = style == '"' and isinstance(node, Scalar) and "\n" in node.text
    if keeps_quotes or not ("\n" in value or style in ("|", ">")) or not (written := writing.literal(value)):
        return None
    header, lines = written
    old = LINE_END.split(document.text[node.start : end])[1:] if is_block_text(node) else []
    depth = next((len(line) - len(line.lstrip(" ")) for line in old if line.strip()), column + document.indent)
    # Whatever is indented as far on the lines below, such as a comment, would become part of the text.
    below = document.line_end(end)
    *blanks, last = LINE_END.split(document.text[below : document.skip(BLANKS, below)])
    if len(last) >= depth or any(len(line) > depth for line in blanks):
        return None
    if style == ">" and len(lines) == 1:
        folded = textwrap.wrap(lines[0], FOLD_AT, break_long_words=False, break_on_hyphens=False)
        header, lines = ">" + header[1:], folded if " ".join(folded) == lines[0] else lines
    lines = writing.shifted(lines, depth - column)
    # Empty lines that were written with their indentation stay so.
    for index, line in enumerate(lines):
        was = old[index] if len(old) == len(lines) else ""
        if not line and not was.strip(" ") and column < len(was) <= depth:
            lines[index] = was[column:]
    return [" " + header, *lines]
