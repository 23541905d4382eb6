"""Markdown and plain text as paragraphs."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from mastery.sources.passages import Paragraph, table

LIST_ITEM = re.compile(r"\s*([-*•◦▪]|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_RULE = re.compile(r"\s*[-=_*~]{3,}\s*")
_WRAPPED = 45  # A shorter line was ended on purpose.


def text_paragraphs(text: str) -> Iterator[Paragraph]:
    blocks = [block.strip("\n").split("\n") for block in re.split(r"\n\s*\n", text) if block.strip()]
    titles = [_title(lines) for lines in blocks]
    # Plain text has no levels, but a heading straight above another is the higher, and so are those worded like it.
    rank: Counter[str] = Counter()
    for title, below in pairwise(titles):
        if title and below:
            rank[title.split()[0]] += 1
            rank[below.split()[0]] -= 1
    for place, (lines, title) in enumerate(zip(blocks, titles, strict=True)):
        # A run of short lines is a list, and a last line heads nothing.
        listed = any(
            start >= 0 and sum(map(bool, titles[start : start + 4])) == 4 for start in range(place - 3, place + 1)
        )
        if title and not listed and any(not later for later in titles[place + 1 : place + 4]):
            standing = rank[title.split()[0]]
            yield Paragraph(title, 1 if standing > 0 else 2 if standing < 0 else 3)
        else:
            yield Paragraph(_unwrapped([line for line in lines if not _RULE.fullmatch(line)]))


def _title(lines: list[str]) -> str:
    line = lines[0].strip()
    if len(lines) == 2 and _RULE.fullmatch(lines[1]):
        return line
    alone = len(lines) == 1 and len(line) <= 60 and line[-1] not in ".,;:!。" and "=" not in line
    # “The tenant shall” starts a sentence that a list completes.
    alone = alone and not re.search(r"\b(shall|must|will|may)\b", line)
    return line if alone and (line[0].isupper() or line[0].isdigit()) else ""


def _unwrapped(lines: list[str]) -> str:
    parts = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        runs_on = len(line.strip()) > _WRAPPED and not LIST_ITEM.match(following)
        parts += [re.sub(" +", " ", line.strip()), " " if runs_on else "\n"]
    return "".join(parts)


def markdown_paragraphs(text: str) -> Iterator[Paragraph]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt().enable("table").use(front_matter_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)
    for node in SyntaxTreeNode(parser.parse(text)).children:
        if node.type == "table":
            yield from table((_words(cell) for cell in row.children) for part in node.children for row in part.children)
        else:
            yield Paragraph(_words(node), int(node.tag[1]) if node.type == "heading" else 0)


def _words(node: Any) -> str:
    match node.type:
        case "front_matter" | "image" | "hr":
            return ""
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "html_inline":
            return "^" if node.content == "<sup>" else " " if node.content.startswith("<br") else ""
        case "html_block":
            import nh3

            return html.unescape(nh3.clean(node.content.replace("><", "> <"), tags=set()))
        case "code_inline":
            return f"`{node.content}`"
        case "math_inline" | "math_block":
            return f"${node.content.strip()}$"
        case "list_item":
            return f"{node.info}{node.markup} " + "\n".join(map(_words, node.children))
    if not node.children:
        return node.content if node.token else ""
    in_line = node.type in ("inline", "em", "strong", "link")
    return ("" if in_line else "\n").join(map(_words, node.children))
