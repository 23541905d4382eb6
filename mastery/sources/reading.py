"""Read a file into passages. Its contents say what kind it is; its name matters only for text."""

import re
from pathlib import PureWindowsPath

from django.utils.translation import gettext as _

from mastery.sources import layout, limits, office, pdf, plain
from mastery.sources.documents import Document, Excerpt, Unreadable
from mastery.sources.passages import Paragraph, gather, tidy
from people import text

__all__ = ["SUFFIXES", "Document", "Excerpt", "Unreadable", "read"]

MARKDOWN = (".md", ".markdown")
PACKED = (".pdf", ".docx", ".pptx")
SUFFIXES = (*PACKED, *MARKDOWN, ".txt")
LONGEST_NAME = 120
# Old Office files, and new ones with a password, are both this kind of container.
_COMPOUND = b"\xd0\xcf\x11\xe0"
# A terminal's colours and padding, which would hide a heading.
_STRAY = re.compile(r"\x1b\[[\d;]*m|\x00")


def read(name: str, data: bytes) -> Document:
    path = PureWindowsPath(" ".join(tidy(name).split()))
    suffix = path.suffix.lower()
    name = (path.stem[:LONGEST_NAME] + path.suffix[:10]) or "?"
    limits.check_size(len(data))
    if not data:
        raise Unreadable(_("The file is empty."))
    try:
        pages, paragraphs = _open(suffix, data)
        passages = gather(name, paragraphs)
    except Unreadable:
        raise
    except Exception as error:  # The errors of zip, XML and the three readers share no base class.
        raise _damaged() from error
    if not passages:
        raise Unreadable(_("The file has no text to teach from. Words inside pictures are not read."))
    return Document(name, pages or passages[-1].page, passages)


def _open(suffix: str, data: bytes) -> tuple[int | None, list[Paragraph]]:
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        pages = pdf.pages_of(data)
        return len(pages), list(layout.paragraphs_of(pages))
    if data.startswith(_COMPOUND):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise pdf.locked()
        raise Unreadable(_("This is an old Office file, such as .doc or .ppt. Save it as .docx, .pptx or PDF."))
    if data.startswith(b"PK\x03\x04"):
        match office.kind_of(data):
            case "docx":
                return None, list(office.word_paragraphs(data))
            case "pptx":
                return office.slide_paragraphs(data)
        raise _wrong_kind()
    if suffix in PACKED:
        raise _damaged()
    if suffix not in (*SUFFIXES, ".text", "") or data.startswith(b"{\\rtf"):
        raise _wrong_kind()
    paragraphs = plain.markdown_paragraphs if suffix in MARKDOWN else plain.text_paragraphs
    return None, list(paragraphs(_decoded(data)))


def _decoded(data: bytes) -> str:
    limits.check_characters(len(data) // 4)
    try:
        written = text.decode(data).text
    except text.NotText as error:
        raise Unreadable(_("%s. Save it as plain text in UTF-8.") % error) from error
    limits.check_characters(len(written))
    if len(re.findall("[\x00-\x08\x0e-\x19]", written)) > 1 + len(written) / 100:
        raise _wrong_kind()
    return "\n".join(_STRAY.sub("", written).replace("\xa0", " ").splitlines())


def _damaged() -> Unreadable:
    return Unreadable(_("The file is damaged, or is not the kind that its name says. Open it and save a new copy."))


def _wrong_kind() -> Unreadable:
    return Unreadable(_("This kind of file cannot be read. Save it as PDF, .docx, .pptx, Markdown or plain text."))
