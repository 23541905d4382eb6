"""Reads the Aiken format: a question, lettered choices, and an ANSWER line."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from activities.importers.questions import Answer, Bank, LeftOut, Question, check_length, excerpt
from activities.importers.wording import from_text, one_line, printable

_CHOICE = re.compile(r"\s*\(?([A-Za-z])(?:\)|\.(?![a-z]\.))\s*(.*)")
_ANSWER = re.compile(r"(?im)^[^\S\n]*(?:correct )?answers?[^\S\n]*[:：](.*)")
Lines = list[tuple[int, str]]


def signs(text: str) -> int:
    """Roughly how many Aiken questions it has."""
    return len(re.findall(r"(?m)^[^\S\n]*\(?[Aa][.)]", text))


def read(text: str) -> Bank:
    bank = Bank()
    for lines in _blocks(text):
        where = f"Line {lines[0][0]}"
        try:
            check_length("".join(line for _, line in lines))
            bank.add(where, _question(lines))
        except LeftOut as why:
            bank.skip(where, lines[0][1], why)
    return bank


def _blocks(text: str) -> Iterator[Lines]:
    """Each question's lines. One that lacks its ANSWER line must not run into the next."""
    block: Lines = []
    last_choice = None
    is_first = True
    for number, line in enumerate(printable(text).split("\n"), 1):
        if not line.strip():
            continue
        if block and _letter(line) == "A":
            if last_choice is not None or is_first:
                # What a blank line parts from the file's first question is a heading.
                earliest = 0 if last_choice is None else last_choice + 1
                gaps = [n for n in range(max(earliest, 1), len(block)) if block[n][0] > block[n - 1][0] + 1]
                if cut := (gaps[-1] if gaps else earliest):
                    yield block[:cut]
                    block = block[cut:]
            last_choice, is_first = len(block), False
        elif last_choice is not None and _letter(line):
            last_choice = len(block)
        block.append((number, line))
        if _ANSWER.match(line):
            yield block
            block, last_choice = [], None
    if block:
        yield block


def _letter(line: str) -> str:
    return found[1].upper() if (found := _CHOICE.match(line)) else ""


def _question(lines: Lines) -> Question:
    texts = [line for _, line in lines]
    first = next((n for n, line in enumerate(texts) if n and _letter(line) == "A"), None)
    if first is None:
        raise LeftOut("it has no choices lettered from A")
    if not (key := _ANSWER.match(texts[-1])):
        raise LeftOut("it has no ANSWER: line")
    choices: dict[str, str] = {}
    for line in texts[first:-1]:
        if found := _CHOICE.match(line):
            letter = found[1].upper()
            if letter != ascii_uppercase[len(choices) :][:1]:
                raise LeftOut(f"its choice {letter} is out of order")
            choices[letter] = found[2]
        else:
            choices[letter] += f" {line}"
    choices = {letter: one_line(text) for letter, text in choices.items()}
    right = _right(one_line(key[1]), choices)
    answers = [Answer(text, letter in right) for letter, text in choices.items()]
    return Question("select_all" if len(right) > 1 else "choice", from_text("\n".join(texts[:first])), answers)


def _right(key: str, choices: dict[str, str]) -> set[str]:
    letters = set(re.findall(r"\w+", key.upper())) - {"AND"}
    if letters and letters <= choices.keys():
        return letters
    for letter, text in choices.items():
        if key.casefold() in (form.casefold() for form in (text, f"{letter}. {text}", f"{letter}) {text}")):
            return {letter}
    raise LeftOut(f"its answer {excerpt(key)} is not one of its choices")
