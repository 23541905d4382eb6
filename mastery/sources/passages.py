"""Paragraphs, from any kind of file, gathered or cut into passages of a few hundred characters."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mastery.sources import limits
from mastery.sources.documents import PAGE_CHARACTERS, Excerpt

SHORT, LONGEST = 350, 750
LONGEST_HEADING = 200
_CONTENTS = re.compile(r"(table of )?contents|table des matières|índice|inhalt(sverzeichnis)?", re.IGNORECASE)
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BREAKS = [re.compile(pattern) for pattern in (r"[.!?][\"”’)]?\s|[。！？]", r"\n", r"[;:]\s", r"\s")]


@dataclass(frozen=True)
class Paragraph:
    text: str
    # 1 for a top heading, and 0 for what is not a heading.
    level: int = 0
    # None in a format that has no pages.
    page: int | None = None


def tidy(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNSEEN.sub("", text))
    lines = unicodedata.normalize("NFC", text).replace("\xa0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip()).strip()


def table(rows: Iterable[Iterable[str]], page: int | None = None) -> Iterator[Paragraph]:
    """A long table is cut between rows, and each part repeats the first row."""
    cells = ([" ".join(cell.split()) for cell in row] for row in rows)
    lines = [" | ".join(row) for row in cells if any(row)]
    top = part = lines[0] if lines else ""
    for line in lines[1:]:
        if part != top and len(part) + len(line) >= LONGEST:
            yield Paragraph(part, page=page)
            part = top if len(top) < SHORT else ""
        part += "\n" + line
    yield Paragraph(part, page=page)


def pieces(text: str, longest: int = LONGEST) -> Iterator[str]:
    """Cut at the end of a sentence where there is one."""
    start = 0
    while (left := len(text) - start) > longest:
        # Leave enough that the last piece is not a scrap.
        stop = start + min(longest, left - longest // 4)
        ends = ([found.end() for found in kind.finditer(text, start + longest // 4, stop)] for kind in _BREAKS)
        end = next((found[-1] for found in ends if found), max(stop, start + 1))
        if piece := text[start:end].strip():
            yield piece
        start = end
    if piece := text[start:].strip():
        yield piece


def gather(name: str, paragraphs: Iterable[Paragraph]) -> list[Excerpt]:
    passages: list[Excerpt] = []
    above: list[tuple[int, str]] = []
    written = 0
    for paragraph in paragraphs:
        text = tidy(paragraph.text)
        if paragraph.level:
            above = [entry for entry in above if entry[0] < paragraph.level]
            above += [(paragraph.level, " ".join(text.split()))] if text else []
            continue
        limits.check_characters(written + len(text))
        if above and _CONTENTS.fullmatch(above[-1][1]) and _is_list(text):
            continue
        heading = " › ".join(title for _, title in above[-2:])[-LONGEST_HEADING:]
        for piece in pieces(text):
            page = paragraph.page or written // PAGE_CHARACTERS + 1
            written += len(piece)
            if passages and _has_room(last := passages[-1], piece) and (last.page, last.heading) == (page, heading):
                passages[-1] = Excerpt(name, page, heading, f"{last.text}\n{piece}")
            else:
                passages.append(Excerpt(name, page, heading, piece))
    return passages


def _is_list(text: str) -> bool:
    return not any(len(line) > 100 or line.endswith(".") for line in text.splitlines())


def _has_room(last: Excerpt, piece: str) -> bool:
    belongs = len(last.text) < SHORT or len(piece) < SHORT // 2 or last.text.endswith(":")
    return belongs and len(last.text) + len(piece) < LONGEST
