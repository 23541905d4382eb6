"""Turns the YAML parser's complaints into advice about what was typed."""

import re

import yaml

from activities.format.problems import Findings, Refused
from activities.format.tree import TOO_DEEP

IN_QUOTES = "Put the whole text in straight double quotes"
ONE_PAIR = 'Put the whole text in one pair of double quotes, and write \\" for any inside it'
UNCLOSED = ("this quote is never closed", "End the text with the same straight quote")
# A line's value: what follows its indentation, dashes and key.
VALUE = re.compile(r"[ ]*(?:- +)*(?:[\w-]+: +)?(.*)")
SPECIAL_SPACE_AFTER_KEY = re.compile(r"[ ]*(?:- +)*[\w-]+:[^\S \t]")
KEY_WITHOUT_SPACE = re.compile(r"[ ]*(?:- +)*[a-z_]+:\S")


def check_characters(source: str) -> None:
    """Refuses the characters that YAML does, NUL and lone surrogates among them."""
    if found := yaml.reader.Reader.NON_PRINTABLE.search(source):
        message = f"The invisible character U+{ord(found[0]):04X} is not allowed"
        raise Refused(found.start(), message, "Delete it, and save the file as plain text in UTF-8")


def explain(error: yaml.MarkedYAMLError, findings: Findings) -> Refused:
    offset = error.problem_mark.index if error.problem_mark else 0
    if "nesting" in (error.problem or ""):  # The parser reads ahead, so it can meet its own limit before ours.
        return Refused(offset, *TOO_DEEP)
    opened = error.context_mark.index if error.context_mark else offset
    offset, message, fix = _diagnose(error.problem or "", error.context or "", offset, opened, findings)
    return Refused(offset, f"This is not valid YAML: {message}", fix)


def _diagnose(problem: str, context: str, offset: int, opened: int, findings: Findings) -> tuple[int, str, str]:
    if "escape" in problem or "hexdecimal" in problem:
        fix = "Double the backslash, use single quotes, or type the character itself"
        return offset, "a backslash in double quotes starts an escape, and this one is not allowed", fix
    if "quoted scalar" in context:
        return opened, *UNCLOSED
    if "simple key" in context:
        offset = opened
    number, column = findings.line_and_column(offset)
    line = findings.line_text(number)
    line_start = offset - column + 1
    if "\t" in re.split(r"[^\s-]", line, maxsplit=1)[0] or line[column - 1 : column] == "\t":
        return line_start + line.index("\t"), "this line has a tab", "Indent with spaces in place of tabs"
    if odd := re.match(r"[ -]*([^\S ])", line):
        return line_start + odd.start(1), "this line is indented with a special space", "Retype it with plain spaces"
    if line.startswith("```"):
        return line_start, "this line is a Markdown code fence", "Delete each line that starts with three backticks"
    # The parser may stumble only on the line after.
    for suspect in {number, max(number - 1, 1)}:
        if odd := SPECIAL_SPACE_AFTER_KEY.match(findings.line_text(suspect)):
            at = findings.offset_in_text(suspect, odd.end())
            return at, "a special space follows this colon", "Retype it as a plain space"
    if "simple key" in context:
        fix = "Write key: value, with a space after the colon, or indent text that carries on from the line above"
        return offset, "a key and a colon were expected here", fix

    # A quote left open is closed by the next one, so the parser stumbles just inside some later text.
    before = line[: column - 1].rstrip()
    if before.endswith('"') and before.count('"') == 1 and (opening := findings.source.rfind('"', 0, line_start)) >= 0:
        return opening, *UNCLOSED

    value = VALUE.match(line)
    begins = value.start(1) if value else 0
    first = line[begins : begins + 1]
    # Quoting can help only where the parser got as far as the value.
    if first and (column - 1 > begins or "any token" in problem):
        at = line_start + begins
        if line.startswith(("{{", "{%"), begins):
            return at, "text that starts with a template is read as a mapping", IN_QUOTES
        if first in "“”‘’„":
            return at, "curly quotes do not count as quotes", "Replace them with straight double quotes"
        if first in "\"'":
            return offset, "the text goes on after its closing quote", ONE_PAIR
        if first in "*&!%@`|>" or (first == "[" and "flow" not in context):
            return at, f"text cannot start with {first}", IN_QUOTES
    if "flow" in context:
        fix = "Close it, put commas between its items, and put quotes round any text with punctuation"
        return opened, f"the bracket that opens here goes wrong on line {number}", fix
    if "mapping values" in problem:
        if ": " in line[: column - 1]:
            return offset, "a colon followed by a space starts a new key", f"{IN_QUOTES}, since it has a colon"
        if number > 1 and KEY_WITHOUT_SPACE.match(above := findings.line_text(number - 1)) and ": " not in above:
            start = findings.source.rindex(above, 0, line_start)
            return start + above.index(":"), "this colon has no space after it", "Add a space after the colon"
        fix = "Line this key up with its neighbours, or put the text in quotes if the colon is part of it"
        return offset, "a key cannot start here", fix
    if line[: column - 1].strip(" -"):
        return offset, problem, ONE_PAIR
    return offset, "this line does not fit with those above", "Check its indentation, and any missing dash or quote"
