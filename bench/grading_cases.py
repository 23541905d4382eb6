"""Split labelled answers by question, into a half for fitting and a half that is held out."""

from collections import defaultdict
from pathlib import Path
from random import Random

from activities.grading.benchmark import Case, read_cases


def questions(file: Path, *, held_out: bool) -> list[list[Case]]:
    """Every second question by name, each with its answers in a fixed random order."""
    answers = defaultdict(list)
    for case in read_cases(file):
        answers[case.question_id].append(case)
    for name, cases in answers.items():
        Random(name).shuffle(cases)
    return [answers[name] for name in sorted(answers)[held_out::2]]
