"""Grades labelled answers with the built-in model: python -m bench.builtin_model FOLDER [--group NAME]"""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from random import Random
from typing import NoReturn

import django
import yaml

from activities import engine
from activities.format import read_file
from activities.llm.builtin.process import running
from opencompletion.launch import SETTINGS

# For each "file section:step", each answer's bucket, or its buckets where several are fair.
Group = dict[str, dict[str, str | list[str]]]
GROUPS: dict[str, Group] = yaml.safe_load(Path(__file__).with_name("builtin_answers.yaml").read_bytes())


def no_scripts(*arguments: object) -> NoReturn:
    raise engine.TurnFailed("This benchmark runs no scripts.")


def measure(name: str, folder: Path) -> None:
    from activities.grading import grade, warm

    right, reading, sorting = 0, [], []
    for place, answers in GROUPS[name].items():
        file, key = place.split()
        activity = read_file(folder / file).activity
        if activity is None:
            raise SystemExit(f"{folder / file} is not a valid activity.")
        world = engine.World(Random(1), no_scripts)
        state = engine.start(activity, world, "Student", at=key).state
        for n, (answer, label) in enumerate(answers.items()):
            question = engine.hear(activity, state, answer, "Student", world).question
            if n == 0:  # as in a room, where the model reads the question while the student does
                began = time.perf_counter()
                warm(question)
                reading.append(time.perf_counter() - began)
            began = time.perf_counter()
            bucket = grade(activity.steps[key], question, answer).bucket
            sorting.append(time.perf_counter() - began)
            if bucket in ([label] if isinstance(label, str) else label):
                right += 1
            else:
                print(f"  {place}: {answer!r} was sorted as {bucket}, not {label}")
    print(f"{name}: {right} of {len(sorting)} right ({right / len(sorting):.0%})")
    for work, seconds in (("read a question", reading), ("sort an answer", sorting)):
        print(f"{name}: seconds to {work}: median {statistics.median(seconds):.1f}, worst {max(seconds):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the activity files that builtin_answers.yaml names")
    parser.add_argument("--group", choices=GROUPS, help="default: all")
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
            for name in [options.group] if options.group else GROUPS:
                measure(name, folder)


if __name__ == "__main__":
    main()
