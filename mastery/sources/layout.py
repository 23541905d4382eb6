"""Printed lines as paragraphs, without running headers, page numbers, footnotes, contents or hyphenation."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from mastery.sources.passages import Paragraph, tidy
from mastery.sources.plain import LIST_ITEM

_PAGE_NUMBER = re.compile(r"[-– ]*([Pp]age )?(\d{1,4}|[ivx]{1,5})( ?(of|/) ?\d+)?[-– ]*")
_LEADERS = re.compile(r"(\. ?){5}\s*[\divx][\divx, ]{0,30}$")
_EDGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_CHAPTER = re.compile(r"(\w+ )\d+\. .{10}")
_BROKEN = re.compile(r"([^\W\d_]{1,40})[-\xad‐]\n([^\W\d_]+)")
_PROMPT = re.compile(r"(>|>>>|\$) \S")
_SENTENCE_END = re.compile(r"[.!?][\"”’)]?( |$)")
LARGER = 1.12


class Line(NamedTuple):
    text: str
    size: float
    # Numbers in smaller type, each with the place where it ends. They may be marks of footnotes.
    small: tuple[tuple[str, int], ...] = ()


def paragraphs_of(pages: list[list[Line]]) -> Iterator[Paragraph]:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    body = sizes.most_common(1)[0][0]
    levels = {size: place for place, size in enumerate(sorted(sizes, reverse=True), 1) if size > body * LARGER}
    pages = [[] if _is_contents(page) else _without_notes(page, body) for page in _without_margins(pages, body)]
    lengths = sorted(len(line.text) for page in pages for line in page)
    full = lengths[len(lengths) * 4 // 5] * 0.8 if lengths else 0
    words = set(re.findall(r"[\w-]+", " ".join(line.text for page in pages for line in page).lower()))
    for page, following in pairwise(pages):
        _finish_sentence(page, following, full)
    for number, page in enumerate(pages, 1):
        runs = [
            (level, [line.text for line in run]) for level, run in groupby(page, lambda line: levels.get(line.size, 0))
        ]
        for level, texts in runs:
            if level and len(runs) > 1 and len(title := " ".join(texts)) <= 120 and any(map(str.isalpha, title)):
                yield Paragraph(title, level, number)
            else:
                yield from (Paragraph(text, page=number) for text in _joined(texts, full, words))


def _without_margins(pages: list[list[Line]], body: float) -> list[list[Line]]:
    def marks(number: int, line: Line) -> set[object]:
        """What a running line shares with others: its words, or how far its number is from the page's."""
        if line.size > body * LARGER or len(line.text) > 120:
            return set()
        shared: set[object] = {line.text, *(int(found) - number for found in _EDGE_NUMBER.findall(line.text))}
        wording = re.sub(r"\d+", "", line.text)
        shared.update((wording, int(found) - number) for found in re.findall(r"\d{1,4}", line.text))
        if line.text.isupper() and (label := _CHAPTER.match(line.text)):
            shared.add(label[1])
        return shared

    seen = Counter(
        mark
        for number, page in enumerate(pages)
        for mark in set().union(*(marks(number, line) for line in page[:2] + page[-2:]))
    )
    often = max(3, len(pages) // 4)

    def running(number: int, line: Line, outermost: bool) -> bool:
        if outermost and _PAGE_NUMBER.fullmatch(line.text):
            return True
        return any(seen[mark] >= often and (outermost or not isinstance(mark, int)) for mark in marks(number, line))

    return [
        [
            line
            for place, line in enumerate(page)
            if 2 <= place < len(page) - 2 or not running(number, line, place in (0, len(page) - 1))
        ]
        for number, page in enumerate(pages)
    ]


def _without_notes(page: list[Line], body: float) -> list[Line]:
    """A footnote is in small type at the foot, and starts with a number that is a mark in the text above."""
    foot = max((place + 1 for place, line in enumerate(page) if line.size >= body * 0.95), default=0)
    marks = {number for line in page[:foot] for number, _end in line.small}
    notes = {place: number for place in range(foot, len(page)) if (number := page[place].text.split()[0]) in marks}
    kept = []
    for line in page[: min(notes, default=len(page))]:
        text = line.text
        for number, end in reversed(line.small):
            # A power follows a short symbol, and a mark a word or its punctuation.
            before = text[: end - len(number)].rstrip()
            if number in notes.values() and re.search(r"([^\W\d]{3}\)?|[.,;:’”]|\(\))$", before):
                text = before + text[end:]
        kept.append(Line(text, line.size))
    return kept


def _finish_sentence(page: list[Line], following: list[Line], full: float) -> None:
    """Moves the end of a sentence back to the page where it began."""
    if not page or not following or page[-1].size != following[0].size or not following[0].text[0].islower():
        return
    if len(page[-1].text) < full or _SENTENCE_END.search(page[-1].text[-2:]):
        return
    for place, line in enumerate(following):
        if end := _SENTENCE_END.search(line.text):
            rest = line.text[end.end() :]
            page += [*following[:place], Line(line.text[: end.end()].strip(), line.size)]
            # What is left of the line is no sign that its paragraph has ended.
            left = following[place + 1 :]
            if rest and left and len(line.text) >= full and left[0].size == line.size and rest[-1] != "-":
                rest = f"{rest} {left.pop(0).text}"
            following[:] = [Line(rest, line.size)] * bool(rest) + left
            return
        if len(line.text) < full:
            return


def _is_contents(page: list[Line]) -> bool:
    """An index looks the same. A worksheet's dotted lines end in no number."""
    return sum(bool(_LEADERS.search(line.text[-60:])) for line in page) >= max(3, len(page) / 3)


def _joined(lines: list[str], full: float, words: set[str]) -> Iterator[str]:
    def mended(found: re.Match[str]) -> str:
        compound = f"{found[1]}-{found[2]}"
        return compound if compound.lower() in words or found[2][0].isupper() else found[1] + found[2]

    held: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        held.append(line)
        runs_on = len(line) >= full or (line[-1] in "-\xad" and following[:1].islower())
        if not following or not runs_on or LIST_ITEM.match(following) or _PROMPT.match(following):
            yield tidy(_BROKEN.sub(mended, "\n".join(held)).replace("\n", " "))
            held = []
