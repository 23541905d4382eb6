"""The steps that a teacher can add, each valid as it stands."""

from typing import Any

from django.utils.translation import gettext as _

from activities.editor.form.sheet import unused
from activities.format.definitions import Section


def labels() -> dict[str, str]:
    return {
        "text": _("Text"),
        "question": _("Open question"),
        "choice": _("Multiple choice"),
        "fork": _("Fork in the story"),
        "program": _("Program"),
    }


def contents(kind: str) -> dict[str, Any]:
    marked = {
        "buckets": ["correct", "incorrect"],
        "transitions": {
            "correct": {"content_blocks": [_("That's right.")]},
            "incorrect": {"content_blocks": [_("Not quite.")]},
        },
    }
    kinds: dict[str, dict[str, Any]] = {
        "text": {"content_blocks": [_("Write what students read here.")]},
        "question": {
            "question": _("What would you like to ask?"),
            "tokens_for_ai": _("An accurate answer to the question is correct. Anything else is incorrect."),
            **marked,
        },
        "choice": {
            "question": _("Which of these is right?"),
            "choices": {_("The right answer"): "correct", _("A wrong answer"): "incorrect"},
            "shuffle": True,
            **marked,
        },
        "fork": {
            "question": _("What do you do?"),
            "choices": {_("Go one way"): "first_path", _("Go the other way"): "second_path"},
            "buckets": ["first_path", "second_path"],
            "transitions": {"first_path": {}, "second_path": {}},
        },
        "program": {
            "question": _("Write a program that reads a number and prints its double."),
            "code": {
                "language": "python",
                "starter": "number = int(input())\n",
                "tests": [
                    {"name": _("A small number"), "stdin": "4", "stdout": "8"},
                    {"name": _("A negative number"), "stdin": "-21", "stdout": "-42", "hidden": True},
                ],
            },
            "buckets": ["correct", "partial_understanding", "incorrect"],
            "transitions": {
                "correct": {"content_blocks": [_("Every test passes.")]},
                "partial_understanding": {"content_blocks": [_("Some tests pass. Look at one that does not.")]},
                "incorrect": {"content_blocks": [_("Not quite.")]},
            },
        },
    }
    return kinds[kind]


def step(kind: str, section: Section | None) -> dict[str, Any]:
    others = section.steps if section else []
    return {
        "step_id": unused(kind, (other.step_id for other in others)),
        "title": unused(labels()[kind], (other.title for other in others), " "),
        **contents(kind),
    }
