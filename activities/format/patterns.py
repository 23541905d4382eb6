"""Spots a regular expression that is unsafe even to compile, since compiling writes out every required repeat."""

import re

MAX_WRITTEN_OUT = 20_000
TOO_REPETITIVE = "This regular expression repeats too much"
FEWER_REPEATS = "Use smaller counts in its {n} repeats, and nest fewer of them"

_TOKEN = re.compile(r"\\.|\{([0-9\s]+)(?:,[0-9\s]*)?\}|.", re.DOTALL)


def repeats_too_much(pattern: str) -> bool:
    if len(pattern) > MAX_WRITTEN_OUT:
        return True
    # The length so far of each open group, and of the last thing that a repeat could apply to.
    groups, last = [0], 0
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append(0)
        elif token[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif token[1] or token[0] == "+":
            copies = int("".join((token[1] or "1").split())[:9] or 0)
            groups[-1] += last * copies
        elif not token[0].isspace():
            last = 1
            groups[-1] += 1
        if groups[-1] > MAX_WRITTEN_OUT:
            return True
    return False
