"""Times `import_roster`, start-up included, on made-up people: python -m bench.roster"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench.table import Figure, Target, show
from opencompletion.launch import SETTINGS, python_env

ROUNDS = 3


def seconds(folder: str, *command: str) -> float:
    env = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    env |= {**python_env(), "OPENCOMPLETION_DATA_DIR": f"{folder}/data"}
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "opencompletion", *command], env=env, cwd=folder, check=True, capture_output=True
    )
    return time.perf_counter() - started


def figures(scale: int) -> Iterator[Figure]:
    size = 1000 * scale
    cases = {"new": "Learner", "unchanged": "Learner", "all renamed": "Student"}
    times: dict[str, list[float]] = {case: [] for case in cases}
    with tempfile.TemporaryDirectory() as folder:
        seconds(folder, "migrate")
        shutil.copytree(f"{folder}/data", f"{folder}/empty")
        for _ in range(ROUNDS):
            shutil.rmtree(f"{folder}/data")
            shutil.copytree(f"{folder}/empty", f"{folder}/data")
            for case, name in cases.items():
                rows = "".join(f"{n:06},{name} {n},learner{n}@example.org\n" for n in range(size))
                Path(folder, "roster.csv").write_text(f"Student ID,Name,Email\n{rows}")
                times[case].append(seconds(folder, "import_roster", "Year 7", "roster.csv"))
    for case, rounds in times.items():
        yield Figure(f"{size:,} rows, {case} (s)", rounds, Target("none", 3 * scale))


if __name__ == "__main__":
    show(figure for scale in (1, 10) for figure in figures(scale))
