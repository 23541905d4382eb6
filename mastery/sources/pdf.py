"""A PDF's text, as lines with the size of their type."""

import io
import logging
import math
import re
import time
from typing import Any

from django.utils.translation import gettext as _

from mastery.sources import limits
from mastery.sources.documents import Unreadable
from mastery.sources.layout import LARGER, Line

# It warns of every flaw that it works round.
logging.getLogger("pypdf").setLevel(logging.ERROR)
# A scanner's stamp or a page number is not text to teach from.
FEWEST_LETTERS_A_PAGE = 15
# In thousandths of the type's size. The usual width runs some fonts' words together; the narrow one splits others'.
USUAL_SPACE, NARROW_SPACE = None, 100
_RUN_TOGETHER = re.compile("[a-z]{22}")


def pages_of(data: bytes) -> list[list[Line]]:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(data))
    # Many files are encrypted only to restrict editing, and open with no password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise locked()
    limits.check_pages(len(reader.pages))
    deadline = time.monotonic() + limits.MAX_SECONDS
    pages: list[list[Line]] = []
    characters = 0
    for page in reader.pages:
        lines = _lines(page, deadline, USUAL_SPACE)
        run_together = sum(bool(_RUN_TOGETHER.search(line.text)) for line in lines) > len(lines) / 20
        pages.append(_lines(page, deadline, NARROW_SPACE) if run_together else lines)
        characters += sum(len(line.text) for line in pages[-1])
        limits.check_characters(characters)
    different = "".join({line.text for page in pages for line in page})
    if sum(map(str.isalpha, different)) < FEWEST_LETTERS_A_PAGE * max(len(pages), 1):
        raise Unreadable(
            _("This PDF looks like a scan: it has no text to read. Run text recognition (OCR) on it first.")
        )
    return pages


def locked() -> Unreadable:
    return Unreadable(_("The file is locked with a password. Save a copy without one."))


def _lines(page: Any, deadline: float, space_width: int | None) -> list[Line]:
    lines: list[list[tuple[str, float]]] = [[]]

    def check_time(*_operation: Any) -> None:
        if time.monotonic() > deadline:
            raise Unreadable(_("The file took more than %d seconds to read. Split it.") % limits.MAX_SECONDS)

    def note(text: str, page_matrix: list[float], text_matrix: list[float], _font: Any, size: float) -> None:
        size *= math.hypot(*page_matrix[2:4]) * math.hypot(*text_matrix[2:4])
        first, *rest = text.split("\n")
        lines[-1].append((first, size))
        lines.extend([(part, size)] for part in rest)

    spacing = {"space_width": space_width} if space_width else {}
    page.extract_text(visitor_text=note, visitor_operand_before=check_time, **spacing)
    return [_line(parts) for parts in lines if any(part.strip() for part, _size in parts)]


def _line(parts: list[tuple[str, float]]) -> Line:
    size = max(parts, key=lambda part: len(part[0].strip()))[1]
    text, small = "", []
    for part, own_size in parts:
        text += part
        if own_size * LARGER < size and (number := part.strip()).isdigit():
            small.append((number, len(" ".join(text.split()))))
    return Line(" ".join(text.split()), round(size, 1), tuple(small))
