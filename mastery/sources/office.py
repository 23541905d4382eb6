"""Word and PowerPoint files as paragraphs."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from mastery.sources import limits
from mastery.sources.documents import Unreadable
from mastery.sources.passages import Paragraph, table

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SPARE_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# Flattened without these, 10² would read as 102 and ¾ as 34.
_AROUND = {f"{_MATHS}sup": "^({})", f"{_MATHS}num": "({})/", f"{_MATHS}den": "({})", f"{_MATHS}rad": "√({})"}
_FURNITURE = {"SLIDE_NUMBER", "FOOTER", "HEADER", "DATE"}


def kind_of(data: bytes) -> str | None:
    """What a zip holds, once it is known to be small enough to open."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = [(part.filename, part.file_size) for part in archive.infolist()]
    markup = sum(size for name, size in sizes if name.endswith((".xml", ".rels")))
    everything = sum(size for _name, size in sizes)
    for size, most in (everything, limits.MAX_UNPACKED_MEGABYTES), (markup, limits.MAX_MARKUP_MEGABYTES):
        if size > most << 20:
            raise Unreadable(_("The file unpacks to more than %d MB. Split it into several.") % most)
    folders = {name.partition("/")[0] for name, _size in sizes}
    return "docx" if "word" in folders else "pptx" if "ppt" in folders else None


def word_paragraphs(data: bytes) -> Iterator[Paragraph]:
    import docx

    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    return _blocks(document.element.body, styles)


def _blocks(parent: Any, styles: dict[str, str]) -> Iterator[Paragraph]:
    # The library's own `text` leaves out tracked insertions, equations, text boxes and content controls.
    for element in parent:
        if element.tag == f"{_W}tbl":
            yield from table(map(_text, row.findall(f"{_W}tc")) for row in element.findall(f"{_W}tr"))
        elif element.tag == f"{_W}p":
            style, text = styles.get(element.style, ""), _text(element).strip()
            if style.startswith("toc") or not text:
                continue
            if heading := re.fullmatch(r"title|heading ([1-9])", style):
                yield Paragraph(text, int(heading[1] or 1))
            else:
                listed = style.startswith("list") or element.find(f"{_W}pPr/{_W}numPr") is not None
                yield Paragraph(f"- {text}" if listed else text)
        elif element.tag in (f"{_W}sdt", f"{_W}sdtContent", f"{_W}customXml"):
            yield from _blocks(element, styles)


def _text(element: Any) -> str:
    if element.tag in (f"{_W}t", f"{_MATHS}t"):
        return element.text or ""
    hidden = element.find(f"{_W}rPr/{_W}vanish")
    if element.tag in (f"{_W}pPr", f"{_W}del", f"{_W}moveFrom", _SPARE_COPY) or (hidden is not None and hidden.val):
        return ""
    text = _MARKS.get(element.tag, "") + "".join(map(_text, element))
    raised = element.find(f"{_W}rPr/{_W}vertAlign[@{_W}val='superscript']") is not None
    if raised and text.lstrip("-−").isdigit():
        return f"^{text}"
    return f"{text}\n" if element.tag == f"{_W}p" else _AROUND.get(element.tag, "{}").format(text)


def slide_paragraphs(data: bytes) -> tuple[int, list[Paragraph]]:
    import pptx

    slides = pptx.Presentation(io.BytesIO(data)).slides
    limits.check_pages(len(slides))
    paragraphs = []
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") in ("0", "false"):
            continue
        title = slide.shapes.title
        heading = title.text_frame.text if title is not None and title.has_text_frame else ""
        body = list(_shapes([shape for shape in slide.shapes if shape != title], number))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            body.append(Paragraph(notes.text, page=number))
        body = [paragraph for paragraph in body if paragraph.text.strip()]
        paragraphs += [Paragraph(heading, 1, number), *(body or [Paragraph(heading, page=number)])]
    return len(slides), paragraphs


def _shapes(shapes: Any, number: int) -> Iterator[Paragraph]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.is_placeholder and shape.placeholder_format.type.name in _FURNITURE:
            continue
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, number)
        elif getattr(shape, "has_table", False):
            yield from table(((cell.text for cell in row.cells) for row in shape.table.rows), number)
        elif shape.has_text_frame:
            yield Paragraph(shape.text_frame.text, page=number)
