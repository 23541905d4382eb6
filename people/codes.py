"""Codes that people type."""

import re
import secrets

LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that is easily read as another.


def new_code(length: int = 7) -> str:
    return "".join(secrets.choice(LETTERS) for _letter in range(length))


def tidy(typed: str) -> str:
    """The code in what was typed or pasted, which may be a whole link."""
    return re.sub(r"[^A-Z0-9]", "", typed.strip("/ ").rpartition("/")[2].upper())


def grouped(code: str) -> str:
    """A long code as it is printed, in fours."""
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))
