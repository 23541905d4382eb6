"""Puts each problem with the step and field that it is about, in the form's own words."""

import re
from collections import defaultdict

from django.utils.translation import gettext_lazy as _

from activities.editor.form.sheet import Place, Sheet, path_of
from activities.format.problems import Problem
from activities.format.tree import Path

# The reader speaks of YAML keys. These are the problems that a teacher can bring about with the form alone.
PLAIN = {
    r"is unreachable": _("Nothing leads to this step. Pick it under “Then go to” in another step, or delete it."),
    r"^No ending is reachable": _("Students can never finish. Pick “End the activity” under “Then go to” somewhere."),
    r"^No transition leaves": _("No answer leaves this last question. Let one kind of answer end the activity."),
    r"^The closing step": _("This ending runs on into another. To stop here, pick “End the activity” below."),
    r"^Running out of attempts": _(
        "A student who runs out of attempts goes to the next step in the list, where no answer leads. "
        "Move the right step there, or make the attempts unlimited."
    ),
    r"form a cycle": _("This leads round in a circle with no question to stop at. Pick another destination."),
    r"^(Unknown|Malformed) target": _("This leads to a step that is not there. Pick another destination."),
    r"has no tokens_for_ai": _("Fill in “What counts as right”, or the model has only the names to go by."),
    r"content_blocks.*question|question.*content_blocks": _("This step is empty. Write some text, or ask a question."),
    r"with (select_all|code) needs": _("This needs two kinds of answer named “correct” and “incorrect”."),
    r"does nothing without choices": _("This does nothing until you add choices."),
    r"^'(\w*attempts_per_step|attempt)' must be": _("Enter a whole number, 1 or more."),
    r"^'tolerance' must be": _("Enter a number, 0 or more."),
}


def in_words(problem: Problem) -> dict[str, str]:
    plain = next((words for pattern, words in PLAIN.items() if re.search(pattern, problem.message)), None)
    return {"severity": problem.severity, "text": str(plain or f"{problem.message}. {problem.fix}")}


def by_place(sheet: Sheet) -> dict[Place, list[Problem]]:
    places: list[Place] = []
    for at, section in enumerate(sheet.activity.sections):
        places += [*((at, index) for index in range(len(section.steps))), (at,)]
    spans = [(place, _span(sheet, path_of(place))) for place in places]
    found = defaultdict(list)
    for problem in sheet.reading.problems:
        spot = (problem.line, problem.column)
        found[next((place for place, (start, end) in spans if start <= spot < end), ())].append(problem)
    return found


def hand_out(sheet: Sheet, problems: list[Problem]) -> list[dict[str, str]]:
    """Gives each problem to the innermost field that holds it, and returns those about the whole part."""
    if not problems:
        return []
    whole = _span(sheet, sheet.path)[0]
    rest: list[dict[str, str]] = []
    spans = [(_span(sheet, control.path), control) for control in sheet.controls.values() if control.path]
    spans.sort(key=lambda pair: pair[0][0], reverse=True)
    for problem in problems:
        spot = (problem.line, problem.column)
        holder = next((control for (start, end), control in spans if start <= spot <= end and spot != whole), None)
        (holder.problems if holder else rest).append(in_words(problem))
    return rest


def _span(sheet: Sheet, path: Path) -> tuple[tuple[int, int], tuple[int, int]]:
    position, places = sheet.reading.position(*path), sheet.reading.places
    if not (position and places):
        return (0, 0), (0, 0)
    return places.findings.line_and_column(position.key_start), places.findings.line_and_column(position.end)
