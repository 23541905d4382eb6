"""Moodle's HTML as wording. Paragraphs become plain Markdown, which is easier to edit."""

import re
from collections.abc import Callable
from html import escape as escape_html
from html.parser import HTMLParser

import nh3

from activities.importers.wording import Wording, escape, printable, without_templates

MOODLE_FILE = "@@PLUGINFILE@@"
LEFT_IN_MOODLE = "It uses a picture or file that stayed in Moodle. Upload that in the editor."

_BREAKS = {"br": "\n", "p": "\n\n", "div": "\n\n"}
_INLINE = {"a", "b", "strong", "i", "em", "u", "s", "sub", "sup", "code", "mark", "img"}
_STRUCTURE = {"ul", "ol", "li", "dl", "table", "tr", "pre", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_EMBEDDED = {"audio", "video", "iframe", "object", "embed", "script", "svg", "math", "form"}
_SHIFTED = {
    "sup": str.maketrans("0123456789+-n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"),
    "sub": str.maketrans("0123456789+-n", "₀₁₂₃₄₅₆₇₈₉₊₋ₙ"),
}
_PICTURE = re.compile(r'<img\b(?:[^<>"]|"[^"]*")*>')


def from_html(html: str, note: Callable[[str], None]) -> Wording:
    html = printable(html)
    for tag in sorted(_EMBEDDED.intersection(re.findall(r"<(\w+)", html.lower()))):
        note(f"Its <{tag}> element was left out.")
    if MOODLE_FILE in html:
        note(LEFT_IN_MOODLE)
    elif re.search(r"<img\b[^<>]*src=[\"']?(?!data:)\w", html, re.IGNORECASE):
        note("Its picture is kept elsewhere, so it is shown as a link. Upload it in the editor.")
    clean = nh3.clean(html, link_rel=None, url_schemes={"http", "https", "mailto", "data"})
    clean = _PICTURE.sub(lambda picture: "[picture]" if MOODLE_FILE in picture[0] else picture[0], clean)
    reader = _Reader()
    reader.feed(clean)
    reader.close()
    # On one line, since a blank one would end the HTML and start Markdown.
    markdown = f"<div>{clean.strip()}</div>".replace("\n", "&#10;") if reader.structured else _tidy(reader.markdown)
    return Wording(without_templates(markdown), _tidy(reader.plain))


def _tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in text.split("\n"))).strip()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.markdown = self.plain = self.shift = ""
        self.structured = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        written = "".join(f' {name}="{escape_html(value or "")}"' for name, value in attrs)
        self._tag(tag, f"<{tag}{written}>")
        self.shift = tag if tag in _SHIFTED else self.shift

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, f"</{tag}>")
        self.shift = "" if tag in _SHIFTED else self.shift

    def handle_data(self, data: str) -> None:
        data = re.sub(r"[ \t\n]+", " ", printable(data))
        self.markdown += " " * data.startswith(" ") + escape(data.lstrip(" "), maths=True)
        # A button has no formatting, and 10² must not become 102.
        if self.shift and re.fullmatch(r"[0-9+n-]+", data):
            data = data.translate(_SHIFTED[self.shift])
        elif self.shift:
            data = f"{'^' if self.shift == 'sup' else '_'}({data})"
        self.plain += data

    def _tag(self, tag: str, written: str) -> None:
        self.structured |= tag in _STRUCTURE
        self.markdown += written if tag in _INLINE else _BREAKS.get(tag, "")
        self.plain += "\n" if tag in _STRUCTURE or tag in ("td", "th") else _BREAKS.get(tag, "")
