"""Draws the learner's accuracy against confirmed examples: python -m bench.learning_curve PICTURE.svg CASES.csv..."""

import argparse
import os
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean

import django
from matplotlib import rc_context
from matplotlib.figure import Figure

COUNTS = (1, 3, 5, 10, 15, 20, 30)
SCORED = 20  # answers a question, at most


def curve(file: Path) -> list[float]:
    """On every second question by name: the others were used in tuning."""
    from activities.grading import Example, benchmark, embedding, learner
    from activities.grading.roles import roles_of

    if (encoder := embedding.encoder(wait=True)) is None:
        raise SystemExit("The embedding model could not be loaded.")
    questions = defaultdict(list)
    for case in benchmark.read_cases(file):
        questions[case.question_id].append(case)
    rights = defaultdict(list)
    for name in sorted(questions)[1::2]:
        Random(name).shuffle(cases := questions[name])
        step, question = benchmark.step_of(cases[0], benchmark.BUCKETS)
        roles = roles_of(step, question.buckets)
        examples = [Example(case.answer, case.label) for case in cases]
        for case in cases[max(COUNTS) :][:SCORED]:
            for count in COUNTS:
                table, _ = learner.evidence(encoder.vector, question.instructions, roles, examples[:count], case.answer)
                rights[count].append(
                    question.buckets[(table @ learner.WEIGHTS["evidence"]["weights"]).argmax()] == case.label
                )
    accuracies = [mean(rights[count]) for count in COUNTS]
    print(
        f"{file.stem}, {len(rights[1])} answers:", *(f"{n}: {a:.2f}" for n, a in zip(COUNTS, accuracies, strict=True))
    )
    return accuracies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("cases", type=Path, nargs="+")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
    django.setup()
    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for file in options.cases:
        accuracies = curve(file)
        axes.plot(COUNTS, accuracies, marker="o")
        axes.annotate(file.stem, (COUNTS[-1], accuracies[-1]), (0, 8), textcoords="offset points", ha="right")
    axes.set(
        xlabel="Confirmed examples a question", ylabel="Accuracy of the learner alone", xticks=COUNTS, ylim=(0.4, 0.85)
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(options.picture, metadata={"Date": None})


if __name__ == "__main__":
    main()
