"""Templates: one pass of substitution over blocks, questions, hints and model instructions."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from . import inert
from .conditions import BUILT_IN_NAMES
from .values import as_text, texts_in

_PLACEHOLDER = re.compile(r"\{\{(?P<inside>[^{}]{1,200})\}\}|(?<![\w./])metadata\.(?P<bare>\w+)")
_PREFIXED = re.compile(r"metadata\s*\.\s*(.+)", re.DOTALL)
_PLAIN_KEY = re.compile(r"\w[\w-]*")
_CONTROL_FLOW = re.compile(
    r"\{%[-+]?\s*(?:end)?(?:if|elif|else|for|set|unless|with|macro|block|include|extends|raw)\b"
    r"|\{\{~?\s*[#/^]\s*(?:if|each|unless|with|for)\b"
    r"|\{\{~?\s*(?:else(?:\s+if\b|\s*~?\}\})|(?:elif|elseif|endif|endfor)\b)"
)

_regions = lru_cache(maxsize=1024)(inert.regions)


@dataclass(frozen=True)
class Names:
    """Everything that a template can name.

    `typed` maps a text that holds a player's words to its pieces, which alternate: the author's, the player's, ….
    """

    metadata: Mapping[str, Any]
    built_in: Mapping[str, Any] = field(default_factory=dict)
    written: Collection[str] = ()
    counted: Collection[str] = ()
    typed: Mapping[str, Sequence[str]] = field(default_factory=dict)


def for_model(text: str, names: Names) -> str:
    """Fill in the braces, with nothing escaped."""
    return _PLACEHOLDER.sub(lambda found: "".join(_pieces(found, names, bare=False)), text)


def for_players(text: str, names: Names, *, escape: bool = True) -> str:
    """Fill in Markdown that players read. Without `escape` it is the same text as a model should read it."""
    if "{{" not in text and "metadata." not in text:
        return text
    markdown = ""
    for region in _regions(text):
        filled, done = "", 0
        for found in _PLACEHOLDER.finditer(region.text):
            filled += region.text[done : found.start()]
            done = found.end()
            for index, piece in enumerate(_pieces(found, names, bare=not region.marker)):
                if not (escape and index % 2 and inert.is_risky(piece)):
                    filled += piece
                elif region.marker:
                    filled += inert.in_code(piece, region, markdown)
                else:
                    filled += inert.in_prose(piece, markdown + filled)
        filled += region.text[done:]
        markdown += inert.enclose(region, filled) if region.marker else filled
    return markdown


def keys_used(text: str) -> list[str]:
    """The metadata keys named in braces, as `{{metadata.k}}` or `{{k}}`, in order."""
    keys = []
    for found in _PLACEHOLDER.finditer(text):
        inside = (found["inside"] or "").strip()
        if prefixed := _PREFIXED.fullmatch(inside):
            keys.append(prefixed[1])
        elif inside.isidentifier() and inside not in BUILT_IN_NAMES:
            keys.append(inside)
    return list(dict.fromkeys(keys))


def bare_keys(text: str) -> list[str]:
    """The keys named as `metadata.k`, without braces and outside code, in order."""
    prose = (region.text for region in _regions(text) if not region.marker) if "metadata." in text else ()
    return list(
        dict.fromkeys(found["bare"] for part in prose for found in _PLACEHOLDER.finditer(part) if found["bare"])
    )


def control_flow(text: str) -> str | None:
    """The first loop or branch of some other template language, if there is one."""
    found = _CONTROL_FLOW.search(text)
    return found[0] if found else None


def _pieces(found: re.Match[str], names: Names, *, bare: bool) -> Sequence[str]:
    """What replaces a placeholder, as pieces of which every second one is a player's text."""
    if key := found["bare"]:
        return _value_pieces(names.metadata[key], names) if bare and key in names.metadata else [found[0]]
    key = found["inside"].strip()
    if key in names.built_in:
        text = as_text(names.built_in[key])
        return ["", text] if key == "username" else [text]
    if prefixed := _PREFIXED.fullmatch(key):
        key = prefixed[1]
    if key in names.metadata:
        return _value_pieces(names.metadata[key], names)
    if key in names.written or (prefixed and _PLAIN_KEY.fullmatch(key)):
        return ["0" if key in names.counted else ""]
    return [found[0]]


def _value_pieces(value: Any, names: Names) -> Sequence[str]:
    if isinstance(value, str):
        return names.typed.get(value, [value])
    if not any(text in names.typed for text in texts_in(value)):
        return [as_text(value)]
    if isinstance(value, dict) or any(isinstance(item, list | dict) for item in value):
        return ["", as_text(value)]
    pieces: list[str] = []
    for item in value:
        pieces += [", ", ""] if pieces else []
        pieces += _value_pieces(item, names)
        pieces += [""] * (len(pieces) % 2)
    return pieces
