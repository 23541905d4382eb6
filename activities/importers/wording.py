"""Imported text, written so that neither Markdown nor a template changes what it says."""

import re
from typing import NamedTuple

from activities.format import templates

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
_LINE_END = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
# Only what could take effect is escaped, so that the text stays easy to edit.
_ACTIVE = re.compile(
    r"[\\`]|\*(?! )|(?<! )\*|<(?=\S)|&(?=#?\w+;)|(?<=\])[(:]|~(?=~)|(?<=~)~|(?<=\{)[{%]|(?<=metadata)\.(?=\w)"
)
_UNDERSCORES = re.compile(r"_+")
_LINE_START = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[#>=:|*]|[-+](?![\w.])))", re.MULTILINE)
_MATHS = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$", re.DOTALL)
_BRACE = re.compile(r"\{(?=[{%])")
WORD_JOINER = "\u2060"


class Wording(NamedTuple):
    # For players.
    markdown: str = ""
    # For titles, buttons and a model.
    plain: str = ""

    @property
    def line(self) -> str:
        return one_line(self.plain)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", _LINE_END.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def from_text(text: str, maths: bool = False) -> Wording:
    """With `maths`, TeX between Moodle's delimiters stays mathematics."""
    text = "\n".join(line.rstrip() for line in printable(text).strip().split("\n"))
    markdown = escape(text, maths)
    # Markdown drops an indent, or takes it for code.
    markdown = re.sub(r"(?m)^[ \t]+", lambda indent: "\xa0" * len(indent[0].expandtabs(4)), markdown)
    return Wording(markdown, text)


def from_markdown(text: str) -> Wording:
    text = printable(text).strip()
    return Wording(without_templates(text), text)


def escape(text: str, maths: bool = False) -> str:
    markdown, done = "", 0
    for found in _MATHS.finditer(text) if maths else ():
        fence = "$" if found[1] else "$$"
        formula = for_model(one_line(found[1] or found[2] or found[3]))
        markdown += _escape(text[done : found.start()], dollars=True) + fence + formula + fence
        done = found.end()
    markdown += _escape(text[done:], dollars=bool(done) or text.count("$") > 1)
    return _LINE_START.sub(r"\1\\", markdown)


def has_maths(text: str) -> bool:
    return _MATHS.search(text) is not None


def without_templates(markup: str) -> str:
    """For Markdown or HTML, where a backslash could land in code and be seen. The joiner is invisible."""
    if templates.control_flow(markup) or re.search(r"\{\{\s*(?:metadata|\w+\s*\}\})", markup):
        markup = _BRACE.sub("{" + WORD_JOINER, markup)
    if templates.bare_keys(markup):
        markup = re.sub(r"(?<![\w./])metadata\.", f"metadata{WORD_JOINER}.", markup)
    return markup


def for_model(text: str) -> str:
    return _BRACE.sub("{ ", text)


def _escape(text: str, dollars: bool) -> str:
    text = _UNDERSCORES.sub(_underscores, _ACTIVE.sub(r"\\\g<0>", text))
    return text.replace("$", r"\$") if dollars else text


def _underscores(run: re.Match[str]) -> str:
    """They do nothing inside a word. Elsewhere they can open emphasis, unless they follow a space and start no word."""
    before, after = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 2]
    is_gap = before == " " and (after[:1] in ("", " ", "\n") or after in (".", "?", ". ", ", "))
    is_alone = not run.string[run.string.rfind("\n", 0, run.start()) + 1 : run.start()].strip()
    return run[0] if (before.isalnum() and after[:1].isalnum()) or (is_gap and not is_alone) else r"\_" * len(run[0])
