"""A file's bytes as text."""

import math
import os

from charset_normalizer import from_bytes

MAX_BYTES = 2 * 1024 * 1024
TOO_LARGE = f"The file is larger than {MAX_BYTES // 1024 // 1024} MB"


class UnreadableFile(ValueError):
    def __init__(self, message: str, fix: str) -> None:
        super().__init__(f"{message}. {fix}.")
        self.message, self.fix = message, fix


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableFile(TOO_LARGE, "Split it into several activities, and link to pictures in place of embedding")


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text without any byte-order mark, and with its line ends as they were."""
    check_size(len(data))
    legacy = os.environ.get("LEGACY_ENCODING") or "cp1252"
    candidates = [encoding] if encoding else ["utf_8", "utf_16", legacy]
    matches = from_bytes(data, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    # Lessons are full of symbols that the library scores as noise, so its ranking must not outvote valid UTF-8.
    best = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if best is None:
        message = f"The file is not text in {encoding or f'UTF-8, UTF-16 or {legacy}'}"
        raise UnreadableFile(message, "Save it as plain text in UTF-8")
    return str(best)
