"""Steps whose answer is a program: whether this server can grade them, and how such an answer is written."""

import re
from dataclasses import replace

from activities.format import Reading
from activities.format.definitions import Activity
from activities.format.places import Places, steps_with_paths
from activities.format.problems import Findings, quote
from codeexec import running
from codeexec.languages import canonical
from codeexec.programs import Unavailable


class TestsCannotRun(Exception):
    """The answer must wait, through no fault of its own. `notice` is for its author; the message, for staff."""

    def __init__(self, notice: str, detail: str = "") -> None:
        super().__init__(detail or notice)
        self.notice = notice


def trimmed(answer: str) -> str:
    """Without the empty lines round it. The first line keeps its indentation."""
    indent = answer[: len(answer) - len(answer.lstrip())].rpartition("\n")[2]
    return (indent + answer.strip()).rstrip()


def opened_fence(line: str) -> str:
    """The Markdown fence that this line opens, or ""."""
    found = re.fullmatch(r"(`{3,}|~{3,})[^`~]*", line.strip())
    return found[1] if found else ""


def closes_fence(line: str, fence: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def gradable_languages() -> list[str] | None:
    """None while there is no back end to ask."""
    try:
        return None if running.problem() else [name for name in running.languages() if running.takes_input(name)]
    except Unavailable:
        return None


def why_ungradable(activity: Activity) -> str | None:
    """What stops its programs being graded here, with the fix."""
    if reason := running.problem():
        return reason
    faults = (_fault(step.code.language) for step in activity.steps.values() if step.code)
    return next((". ".join(fault) + "." for fault in faults if fault), None)


def with_languages_checked(reading: Reading) -> Reading:
    """Adds an error for each step in a language that cannot be graded here."""
    if not (reading.sketch and reading.places):
        return reading
    asked = [(path, step.code.language) for path, step in steps_with_paths(reading.sketch) if step.code]
    if not asked:
        return reading
    places = Places(reading.places.root, Findings(reading.source), reading.places.blanks)
    faults = {language: _fault(language) for language in {language for _, language in asked}}
    for path, language in asked:
        if fault := faults[language]:
            places.error((*path, "code", "language"), *fault)
    if not places.findings.has_errors:
        return reading
    return replace(reading, activity=None, problems=sorted([*reading.problems, *places.findings.problems]))


def _fault(language: str) -> tuple[str, str] | None:
    """With no back end to ask, only a name that is no language at all is a fault."""
    offered, message = gradable_languages(), f"Programs in {quote(language)} cannot be graded on this server"
    if offered is None:
        return None if canonical(language) else (message, "Name a programming language, such as python")
    if (canonical(language) or language.strip().lower()) in offered:
        return None
    return message, f"Use one of these: {', '.join(offered)}"
