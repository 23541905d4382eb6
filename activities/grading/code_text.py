"""Reading a program out of an answer, and comparing what it printed with what it should have."""

import re
import textwrap
import unicodedata
from itertools import zip_longest

from activities.programs import closes_fence, opened_fence

# Beside these, a fence is more likely to be inside a program's string or comment than round the program.
SIGNS_OF_CODE = re.compile(r"""\"\"\"|'''|<<|/\*|\(`|[={]""")


def program_in(answer: str) -> str:
    """The answer, or what is inside its Markdown fence."""
    lines = re.split(r"\r\n?|\n", answer)
    start = next((at for at, line in enumerate(lines) if opened_fence(line)), None)
    if start is None or SIGNS_OF_CODE.search("\n".join(lines[:start])):
        return "\n".join(lines) + "\n"
    fence = opened_fence(lines[start])
    end = next((at for at in range(start + 1, len(lines)) if closes_fence(lines[at], fence)), len(lines))
    inside = "\n".join(lines[start + 1 : end]) + "\n"
    return textwrap.dedent(inside) if lines[start][0].isspace() else inside


def first_difference(expected: str, printed: str) -> int | None:
    """The number of the first line that differs. Line ends, trailing spaces and closing empty lines do not count."""
    pairs = zip_longest(_lines(expected), _lines(printed))
    return next((number for number, (wanted, got) in enumerate(pairs, 1) if wanted != got), None)


def _lines(output: str) -> list[str]:
    text = unicodedata.normalize("NFC", output).rstrip()
    return [line.rstrip() for line in re.split(r"\r\n?|\n", text)] if text else []
