"""The order in which names are listed."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=20_000)
def naturally(name: str) -> str:
    """A key that puts "Student 2" before "Student 10", and "Émile" among the Es."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), plain)
