import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

SKILL = "--criticality critical --items 5 "


def explain(line):
    out = StringIO()
    call_command("explain_mastery", *line.split(), stdout=out)
    return out.getvalue()


@pytest.mark.parametrize(
    "line, state, estimate",
    [
        ("A=1 B=1 C=1", "mastered", 0.9),
        ("A=1 B=1* C=1", "learning", 0.784),
        ("--prior high", "not_started", 0.85),
        ("--threshold 0.95 A=1 B=1 C=1", "mastered", 0.95),
        ("apply:A=1 understand:B=1", "probing", 0),
    ],
)
def test_json(line, state, estimate):
    found = json.loads(explain(SKILL + "--json " + line))
    assert (found["state"], found["estimate"]) == (state, estimate)


def test_each_answer_is_explained():
    lines = explain(SKILL + "A=1 A=1 B=1* B=1 C=1 D=0").splitlines()[3:]
    for line, words in zip(lines, ["joins", "already", "with help", "joins", "fills", "empties"], strict=True):
        assert words in line


@pytest.mark.parametrize(
    "line, cause",
    [
        ("--items 5 A=1", "--criticality must be one of"),
        ("--criticality critical --items 0", "--items must be"),
        (SKILL + "--prior expert", "not 'expert'"),
        (SKILL + "--threshold 90", "--threshold must be"),
        (SKILL + "A", "'A' is not evidence"),
        (SKILL + "A=2", "score in 'A=2'"),
        (SKILL + "A=nan", "score in 'A=nan'"),
        ("--criticality critical --items 1 A=1 B=1", "names 2 items"),
    ],
)
def test_bad_input_names_its_cause(line, cause):
    with pytest.raises(CommandError, match=cause):
        explain(line)
