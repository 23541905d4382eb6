"""Adds, drops and reorders the entries of a list or mapping. Those that remain keep their text and comments."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from activities.format.editing import writing
from activities.format.editing.document import Document, Slot, Splice
from activities.format.editing.replacing import LINE_END, replace
from activities.format.tree import Mapping, Scalar


@dataclass(frozen=True)
class New:
    value: Any
    key: str | None = None


# The entries to end up with: each is new, or the index of one that is there.
Plan = list[int | New]


@dataclass
class Passage:
    """The whole lines of an indented entry."""

    blanks: list[str]
    comments: list[str]
    lines: list[str]
    # From its first comment to the end of its last line.
    start: int = 0
    end: int = 0


def arrange(document: Document, slot: Slot, plan: Plan) -> Splice:
    children = document.children(slot)
    is_bare_pair = slot.in_brackets and document.text[document.opening(slot.node)] not in "[{"
    if not plan or not children:
        new = [entry for entry in plan if isinstance(entry, New)]
        is_mapping = isinstance(slot.node, Mapping)
        return replace(document, slot, {e.key: e.value for e in new} if is_mapping else [e.value for e in new])
    if is_bare_pair:  # `[a: 1]` is a list that holds a mapping
        start, end, text = _in_brackets(document, children, plan, slot.node.end)
        return start, end, "{" + text + "}"
    if document.has_brackets(slot):
        return _in_brackets(document, children, plan, slot.node.end - 1)
    return _indented(document, slot, children, plan)


def _quotes(children: list[Slot]) -> str:
    """New items of a list are quoted like its last."""
    last = children[-1]
    return last.node.style if isinstance(last.node, Scalar) and not last.key else ""


def _in_brackets(document: Document, children: list[Slot], plan: Plan, closing: int) -> Splice:
    text = document.text
    ends = [child.node.end for child in children]
    gaps = [text[end : child.start] for end, child in zip(ends, children[1:], strict=False)]
    usual = next((gap for gap in gaps if "#" not in gap), ", ")
    tail = text[ends[-1] : closing]
    if "#" in tail and plan[-1] != len(children) - 1:  # the comment belongs to the entry that was last
        gaps.append(tail if tail.lstrip().startswith(",") else "," + tail)
        tail = ""
    pieces = []
    for place, entry in enumerate(plan, 1):
        if isinstance(entry, New):
            written, gap = writing.inline_entry(entry.key, entry.value, _quotes(children)), usual
        else:
            written, gap = text[children[entry].start : ends[entry]], gaps[entry] if entry < len(gaps) else usual
        # A colon needs a space between it and a comma or bracket.
        pieces += [written, " " * written.endswith(":"), gap if place < len(plan) or "#" in gap else tail]
    return children[0].start, closing, "".join(pieces)


def _indented(document: Document, slot: Slot, children: list[Slot], plan: Plan) -> Splice:
    old, column = list(passages(document, slot)), document.column(children[0].start)
    spacings = Counter(len(passage.blanks) for passage in old[1:])
    usual = [""] * (spacings.most_common(1)[0][0] if spacings else 0)
    old[0].blanks = usual
    left_over: list[str] = []
    for index, passage in enumerate(old):
        if index in plan:
            passage.comments, left_over = left_over + passage.comments, []
            continue
        # The comments right above a step or the like are about it. Any others outlive what they stood over.
        while isinstance(children[index].node, Mapping) and passage.comments and passage.comments[-1].strip():
            passage.comments.pop()
        left_over += passage.comments

    lines: list[str] = []
    # The first key of a list's item shares the line of the dash.
    dash = document.text[children[0].start - column : children[0].start]
    for entry in plan:
        if isinstance(entry, New):
            written = writing.entry(entry.key, entry.value, document.indent, document.indents_lists, _quotes(children))
            passage = Passage(usual, [], writing.shifted(written, column))
        else:
            passage = old[entry]
        first, *rest = passage.lines
        opening = [*passage.blanks, *passage.comments] if lines else passage.comments
        lines += [*opening, (" " * column if lines else dash) + first[column:], *rest]
    return old[0].start, old[-1].end, document.newline.join(lines + left_over)


def passages(document: Document, slot: Slot) -> Iterator[Passage]:
    text, previous = document.text, None
    for child in document.children(slot):
        line, column = document.line_start(child.start), document.column(child.start)
        if previous is not None:
            top = document.skip(LINE_END, previous)
        elif slot.node is document.root or line < slot.head:
            top = line
        else:
            top = document.skip(LINE_END, document.line_end(_last_mark(document, slot)))
        # Comments below an entry are its own when they are indented further.
        deeper = re.compile(rf"(?:[ \r\n]*[\r\n] {{{column + 1},}}#[^\r\n]*)*")
        previous = document.skip(deeper, document.line_end(document.end(child)))
        above = LINE_END.split(text[top:line])[:-1]
        blanks = next((index for index, written in enumerate(above) if written.strip()), len(above))
        start = document.line_start(text.index("#", top)) if "#" in text[top:line] else line
        yield Passage(above[:blanks], above[blanks:], LINE_END.split(text[line:previous]), start, previous)


def _last_mark(document: Document, slot: Slot) -> int:
    """The end of whatever comes before a collection's first entry: its colon, dash or anchor."""
    return slot.node.start if document.text[slot.node.start] in "&!" else slot.head


def transplant(document: Document, origin: Slot, index: int, destination: Slot, place: int) -> list[Splice]:
    """Writes one list's item, comments and all, over an item that stands for the same data."""
    taken, over = document.children(origin)[index], document.children(destination)[place]
    if document.has_brackets(origin):
        if over.in_brackets:
            return [(over.start, over.node.end, document.text[taken.start : taken.node.end])]
        return [(over.head, document.end(over), " " + document.text[taken.start : taken.node.end])]
    if over.in_brackets:
        return []
    passage = list(passages(document, origin))[index]
    lines = writing.shifted(
        passage.comments + passage.lines, document.column(over.start) - document.column(taken.start)
    )
    return [(document.line_start(over.start), document.line_end(document.end(over)), document.newline.join(lines))]


def without_anchors(document: Document, slot: Slot) -> Iterator[Splice]:
    """A copy must not take over the aliases that follow it."""
    if slot.node.anchor:
        mark = f"&{slot.node.anchor}"
        start = document.text.index(mark, slot.node.start)
        end = start + len(mark)
        yield (start, end + 1, "") if document.text.startswith(" ", end) else (start, end, "")
    for child in document.children(slot):
        yield from without_anchors(document, child)
