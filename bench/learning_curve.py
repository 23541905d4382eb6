"""Draws the learner's accuracy against confirmed examples: python -m bench.learning_curve PICTURE.svg CASES.csv..."""

import argparse
import os
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

import django
from matplotlib import rc_context
from matplotlib.figure import Figure

COUNTS = (0, 3, 5, 10, 15, 20, 30)
SCORED = 20  # answers a question, at most


def curve(file: Path, most_questions: int | None) -> list[float]:
    from activities.grading import Example, benchmark, comparing, embedding, entailment, model_answer
    from activities.grading.roles import roles_of
    from bench.grading_cases import questions

    reader, encoder = entailment.reader(wait=True), embedding.encoder(wait=True)
    if reader is None or encoder is None:
        raise SystemExit("The entailment and embedding models are both needed.")
    rights = defaultdict(list)
    for cases in [each for each in questions(file, held_out=True) if len(each) > max(COUNTS)][:most_questions]:
        step, question = benchmark.step_of(cases[0], benchmark.BUCKETS)
        roles = roles_of(step, question.buckets)
        compare = partial(model_answer.compare, reader.read, encoder.vector, question.question, cases[0].reference)
        examples = [Example(case.answer, case.label) for case in cases]
        for case in cases[max(COUNTS) :][:SCORED]:
            for count in COUNTS:
                if seen := comparing.opinion(compare, encoder.vector, question, roles, examples[:count], case.answer):
                    rights[count].append(seen.probabilities[case.label] == max(seen.probabilities.values()))
    accuracies = [mean(rights[count]) for count in COUNTS]
    print(
        f"{file.stem}, {len(rights[0])} answers:", *(f"{n}: {a:.2f}" for n, a in zip(COUNTS, accuracies, strict=True))
    )
    return accuracies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--questions", type=int, help="how many held-out questions of each file (default: all)")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
    django.setup()
    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for file in options.cases:
        accuracies = curve(file, options.questions)
        axes.plot(COUNTS, accuracies, marker="o")
        axes.annotate(file.stem, (COUNTS[-1], accuracies[-1]), (0, 8), textcoords="offset points", ha="right")
    axes.set(
        xlabel="Confirmed examples a question", ylabel="Accuracy without the chat model", xticks=COUNTS, ylim=(0.5, 0.9)
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(options.picture, metadata={"Date": None})


if __name__ == "__main__":
    main()
