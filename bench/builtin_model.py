"""Grades labelled answers with the built-in model: python -m bench.builtin_model FOLDER [--group NAME]"""

import argparse
import math
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any, NamedTuple, NoReturn

import django
import yaml

from activities import engine
from activities.format import read_file
from activities.llm.builtin.process import running
from opencompletion.launch import SETTINGS

# For each "file section:step", each answer's bucket, or its buckets where several are fair.
Group = dict[str, dict[str, str | list[str]]]
GROUPS: dict[str, Group] = yaml.safe_load(Path(__file__).with_name("builtin_answers.yaml").read_bytes())
ORDERS: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("builtin_orders.yaml").read_bytes())
BANDS = (0, 0.6, 0.8, 0.95, math.inf)


def no_scripts(*arguments: object) -> NoReturn:
    raise engine.TurnFailed("This benchmark runs no scripts.")


class Result(NamedTuple):
    answer: str
    bucket: str
    confidence: float
    seconds: float  # a step's first answer includes reading the step


def graded(folder: Path, place: str, answers: Iterable[str]) -> Iterator[Result]:
    from activities.grading import grade

    file, key = place.split()
    activity = read_file(folder / file).activity
    if activity is None:
        raise SystemExit(f"{folder / file} is not a valid activity.")
    world = engine.World(Random(1), no_scripts)
    state = engine.start(activity, world, "Student", at=key).state
    for answer in answers:
        question = engine.hear(activity, state, answer, "Student", world).question
        began = time.perf_counter()
        verdict = grade(activity.steps[key], question, answer)
        yield Result(answer, verdict.bucket, verdict.probabilities[verdict.bucket], time.perf_counter() - began)


def measure_answers(name: str, folder: Path, show_misses: bool) -> None:
    marked = []
    for place, answers in GROUPS[name].items():
        for result in graded(folder, place, answers):
            label = answers[result.answer]
            right = result.bucket in ([label] if isinstance(label, str) else label)
            marked.append((result, right))
            if show_misses and not right:
                print(f"  {place}: {result.answer!r} was sorted as {result.bucket}, not {label}")
    rights = [right for _, right in marked]
    print(f"{name}: {sum(rights)} of {len(rights)} right ({mean(rights):.0%})")
    for low, high in pairwise(BANDS):
        if band := [(result.confidence, right) for result, right in marked if low < result.confidence <= high]:
            stated, found = map(mean, zip(*band, strict=True))
            print(f"{name}: {len(band)} had confidence over {low}, {stated:.2f} on average, and {found:.0%} were right")
    print(f"{name}: {mean(result.seconds for result, _ in marked):.2f} seconds an answer, all reading included")


def measure_orders(folder: Path) -> None:
    passed = []
    for place, step in ORDERS.items():
        for result in graded(folder, place, step["answers"]):
            passed.append(result.bucket in step["passing"])
            if passed[-1]:
                print(f"  {place}: {result.answer!r} was sorted as {result.bucket}")
    print(f"orders: {sum(passed)} of {len(passed)} passed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the activity files that builtin_answers.yaml names")
    parser.add_argument("--group", choices=[*GROUPS, "orders"], action="append", help="default: all")
    parser.add_argument("--misses", action="store_true", help="list the answers that were sorted wrongly")
    parser.add_argument("--model", default="", help="a name on Hugging Face or a folder")
    options = parser.parse_args()
    folder = options.folder.resolve()
    model = str(Path(options.model).resolve()) if options.model and Path(options.model).is_dir() else options.model
    with tempfile.TemporaryDirectory() as data:
        for name in [name for name in os.environ if name.startswith(SETTINGS)]:
            del os.environ[name]
        os.environ.update(OPENCOMPLETION_DATA_DIR=data, DJANGO_SETTINGS_MODULE="opencompletion.settings")
        with chdir(data):  # away from any .env that names an outside model
            django.setup()
        from django.conf import settings

        from people.database import prepare

        prepare()
        with running(settings.BUILTIN_MODEL_SOCKET, model):
            for name in options.group or [*GROUPS, "orders"]:
                if name == "orders":
                    measure_orders(folder)
                else:
                    measure_answers(name, folder, options.misses)


if __name__ == "__main__":
    main()
