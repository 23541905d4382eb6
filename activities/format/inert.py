"""Puts a player's text into Markdown so that it reads as typed and is never taken for markup."""

import re
from typing import NamedTuple

# Only what could take effect: `snake_case`, `2 * 3`, `1 < 2`, `[1, 2]` and `salt & pepper` stay as they are.
_INLINE = re.compile(
    r"[\\`$|~]|\](?=[(:])|(?<!\S )\*|\*(?! \S)|(?<![^\W_])_|_(?![^\W_])|<(?![ 0-9=])|&(?=#?\w*(?:;|\Z))",
)
_LINE_OPENER = re.compile(r">|#(?=#{0,5}(?:\s|\Z))|[-+](?=\s|\Z)|-(?=[-\s]*\Z)|=(?==*\s*\Z)|[0-9]{1,9}[.)](?=\s|\Z)")
_MARGIN = re.compile(r"(?:[ \t>]|(?:[-+*]|[0-9]{1,9}[.)])[ \t])*")
_IN_HTML = re.compile(r"""[\\`\[\]$|~*_<>&"']""")
_HTML_BLOCK = re.compile(r"^[ \t]*</?[A-Za-z]", re.MULTILINE)
_LINE_END = re.compile(r"\r\n?|\n")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_CODE = re.compile(
    r"^(?P<margin>[ \t>]*(?:(?:[-+*]|[0-9]{1,9}[.)])[ \t]+)?)(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}(?!~))(?P<lines>.*?)"
    r"(?P<closing>^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|\\[\\`]"
    r"|(?<!`)(?P<ticks>`+)(?!`)"
    r"(?P<span>(?:[^\n]|\n(?![ \t]*(?:[\n>|]|```|~~~|(?:[-+*]|#+|[0-9]+[.)])[ \t])))+?)(?<!`)(?P=ticks)(?!`)",
    re.MULTILINE | re.DOTALL,
)


class Region(NamedTuple):
    """A stretch of Markdown: prose, or the inside of a code span or fence with what surrounds it."""

    text: str
    marker: str = ""
    margin: str | None = None  # what precedes a fence's marker; None for a span
    closing: str = ""


def regions(markdown: str) -> list[Region]:
    found, done = [], 0
    for code in _CODE.finditer(markdown):
        if code["ticks"] and _HTML_BLOCK.search(_last(markdown[: code.start()], "\n\n")):
            continue  # backticks mean nothing there
        if code["fence"] or code["ticks"]:
            found.append(Region(markdown[done : code.start()]))
            done = code.end()
        if code["fence"]:
            found.append(Region(code["lines"], code["fence"], code["margin"], code["closing"]))
        elif code["ticks"]:
            found.append(Region(code["span"], code["ticks"]))
    return [*found, Region(markdown[done:])]


def is_risky(text: str) -> bool:
    """Whether there is any place where this text would have to be changed to stay text."""
    return bool(
        _IN_HTML.search(text) or _LINE_END.search(text) or _LINE_OPENER.match(text) or text[:1] in ("(", ":", " ", "\t")
    )


def in_prose(text: str, before: str) -> str:
    """The text, escaped to follow the Markdown in `before`."""
    paragraph = _last(before, "\n\n")
    # Backslashes mean nothing inside HTML, where entities still do.
    in_html = re.search(r"<[A-Za-z]", paragraph) is not None
    starts_line = _MARGIN.fullmatch(_last(paragraph, "\n")) is not None
    lines = []
    for typed in [_LINE_END.sub(" ", text)] if _in_table(paragraph) else _LINE_END.split(text):
        line = typed.lstrip() if starts_line else typed
        line = _IN_HTML.sub(_entity, line) if in_html else _INLINE.sub(_escape, line)
        if starts_line and (opener := _LINE_OPENER.match(line)):
            at = opener.end() - 1
            line = line[:at] + (f"&#{ord(line[at])};" if in_html else "\\" + line[at]) + line[at + 1 :]
        lines.append(line)
        starts_line = True
    escaped = "\n".join(lines)
    return re.sub(r"^[(:]", _entity, escaped) if before.endswith("]") else escaped


def in_code(text: str, region: Region, before: str) -> str:
    """The text, unescaped, but with no line that could fall outside the code around it."""
    if region.margin is None:
        return _LINE_END.sub(" ", text.replace("|", r"\|") if _in_table(before) else text)
    return _LINE_END.sub("\n" + re.sub(r"[^>\t]", " ", region.margin), text)


def enclose(region: Region, filled: str) -> str:
    """Put a code region's markers back, longer if what was inserted could close them."""
    marker = region.marker
    runs = re.findall(f"{marker[0]}+", filled)
    if runs != re.findall(f"{marker[0]}+", region.text):
        marker = marker[0] * max(len(marker), max(map(len, runs), default=0) + 1)
    if region.margin is not None:
        return f"{region.margin}{marker}{filled}{region.closing.replace(region.marker, marker, 1)}"
    padding = " " if filled.startswith("`") or filled.endswith("`") else ""
    # Two markers with nothing between them would read as one that opens more code.
    return f"{marker}{padding}{filled or ' '}{padding}{marker}"


def _last(text: str, separator: str) -> str:
    return text.rpartition(separator)[2]


def _in_table(before: str) -> bool:
    return _last(before, "\n").lstrip().startswith("|")


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0], "\\" + found[0])


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0], f"&#{ord(found[0])};")
