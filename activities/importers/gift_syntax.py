"""Divides GIFT text into entries, and an entry's answers from one another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from activities.importers.wording import one_line, printable

# An escaped sign is held as a control character, which cleaned text cannot contain, until the syntax has been read.
_SIGNS, _HELD = "\\~=#{}:n", "\x01\x02\x03\x04\x05\x06\x07\x08"
_RESTORE = str.maketrans(_HELD, _SIGNS.replace("n", "\n"))
_CATEGORY = re.compile(r"\$CATEGORY:(.*)", re.IGNORECASE)


class Entry(NamedTuple):
    line: int
    # With its escaped signs held.
    text: str
    category: str
    tagged: bool


def restore(text: str) -> str:
    return text.translate(_RESTORE)


def entries(source: str) -> Iterator[Entry]:
    """A blank line ends an entry, though one that is forgotten, or put among the answers, is forgiven."""
    source = re.sub(r"\\([\\~=#{}:n])", lambda sign: _HELD[_SIGNS.index(sign[1])], printable(source))
    lines: list[str] = []
    start, category = 0, ""
    inside = answered = after_blank = tagged = tags_ahead = False
    for number, line in enumerate(source.split("\n"), 1):
        bare = line.strip()
        if bare.startswith("//"):
            tags_ahead |= "[tag:" in bare or "[id:" in bare
            continue
        if not bare:
            after_blank = True
            continue
        heading = _CATEGORY.match(bare)
        if lines:
            carries_on = bare[0] in "=~#}" if inside else bare[0] == "{" and not answered
            is_next = answered and not inside and (bare.startswith("::") or "{" in bare)
            if heading or is_next or (after_blank and not carries_on):
                yield Entry(start, "\n".join(lines).strip(), category, tagged)
                lines, inside, answered = [], False, False
        after_blank = False
        if heading:
            category = _section(heading[1])
            continue
        if not lines:
            start, tagged, tags_ahead = number, tags_ahead, False
        lines.append(line)
        if "{" in line or "}" in line:
            inside, answered = line.rfind("{") > line.rfind("}"), True
    if lines:
        yield Entry(start, "\n".join(lines).strip(), category, tagged)


def answers_in(body: str) -> list[tuple[str, str]]:
    """Each answer's sign (=, ~ or none) and what follows it."""
    # With an answer to a line, the sign in "x = 2" is plainly part of one, though GIFT wants it escaped.
    by_line = len(re.findall(r"(?m)^[ \t]*[=~]", body)) > 1
    first, *rest = re.split(r"(?m)(^[ \t]*[=~]|(?<=\s)[=~](?=\S))" if by_line else r"([=~])", body)
    signed = [(sign.strip(), text) for sign, text in zip(rest[::2], rest[1::2], strict=True)]
    return [("", first), *signed] if first.strip() else signed


def _section(path: str) -> str:
    """A category's path, without the levels that Moodle adds. Two slashes stand for one in a name."""
    names = [one_line(name).replace("//", "/") for name in re.split(r"(?<!/)/(?!/)", restore(path))]
    own = [name for name in names if not re.fullmatch(r"\$\w+\$|top|", name)]
    return " / ".join([name for name in own if not name.startswith("Default for ")] or own)
