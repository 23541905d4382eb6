"""A file's bytes as text. Pure, and shared by every reader of files."""

import math
import os
from typing import NamedTuple

from charset_normalizer import from_bytes


class NotText(ValueError):
    pass


class Decoded(NamedTuple):
    text: str
    # As Python names it: utf_8, utf_16, cp1252.
    encoding: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Text without any byte-order mark, and with its line ends as they were."""
    legacy = os.environ.get("LEGACY_ENCODING") or "cp1252"
    candidates = [encoding] if encoding else ["utf_8", "utf_16", legacy]
    matches = from_bytes(data, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    # Lessons are full of symbols that the library scores as noise, so its ranking must not outvote valid UTF-8.
    best = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if best is None:
        raise NotText(f"The file is not text in {encoding or f'UTF-8, UTF-16 or {legacy}'}")
    return Decoded(str(best), best.encoding)
