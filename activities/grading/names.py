"""Find the bucket that a model's reply names."""

import re
import unicodedata
from collections.abc import Callable

LABEL = re.compile(r"^[\W_]*bucket[*_`\s]*:[*_\s]*(.+)", re.IGNORECASE | re.MULTILINE)
STAND_INS = {"true": "yes", "false": "no"}


def plain(name: str) -> str:
    """The name in lower case with underscores, less any punctuation round it."""
    name = unicodedata.normalize("NFC", name)  # an accent typed apart from its letter would pass for punctuation
    return re.sub(r"[\s_-]+", "_", re.sub(r"^[\W_]+|(?<![\W_])[\W_]+$", "", name.casefold()))


def _unquoted(name: str) -> str:
    return name.strip(" \t\r\n\"'`*.“”‘’")


# From strict to loose, so that `c++` and `c`, or `-1` and `1`, can be buckets of one step.
READINGS: list[Callable[[str], str]] = [
    str.strip,
    _unquoted,
    lambda name: _unquoted(name).casefold(),
    plain,
    lambda name: STAND_INS.get(plain(name), plain(name)),
]


def named_bucket(reply: str, buckets: list[str]) -> str | None:
    """The one bucket that the whole reply names, or what follows its last `BUCKET:` label."""
    labelled = LABEL.findall(reply)
    said = labelled[-1] if labelled else reply
    for read in READINGS:
        wanted = read(said)
        fitting = [bucket for bucket in buckets if read(bucket) == wanted]
        if wanted and len(fitting) == 1:
            return fitting[0]
    return None
