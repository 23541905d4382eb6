"""Times `import_roster`, start-up included, on made-up people: python -m bench.roster"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from opencompletion.launch import SETTINGS, python_env


def seconds(folder: str, *command: str) -> float:
    env = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    env |= {**python_env(), "OPENCOMPLETION_DATA_DIR": f"{folder}/data"}
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "opencompletion", *command], env=env, cwd=folder, check=True, capture_output=True
    )
    return time.perf_counter() - started


def main() -> None:
    for size in (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            seconds(folder, "migrate")
            for case, name in (("new", "Learner"), ("unchanged", "Learner"), ("all renamed", "Student")):
                rows = "".join(f"{n:06},{name} {n},learner{n}@example.org\n" for n in range(size))
                Path(folder, "roster.csv").write_text(f"Student ID,Name,Email\n{rows}")
                before = os.times()
                took = seconds(folder, "import_roster", "Year 7", "roster.csv")
                used = sum(os.times()[2:4]) - sum(before[2:4])
                print(f"{size:>6} rows, {case}: {took:.2f} s ({used:.2f} s of processor time)", flush=True)


if __name__ == "__main__":
    main()
