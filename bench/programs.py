"""How long a one-line program takes in each language, sandbox and compiling included: python -m bench.programs"""

import os
import statistics
import time

import django

from codeexec import local
from codeexec.local.toolchains import RECIPES
from codeexec.programs import Program

RUNS = 9


def milliseconds(language: str, code: str) -> float:
    started = time.perf_counter()
    result = local.execute(Program(language, code, artifacts=True))
    if result.stdout != "42\n":
        raise RuntimeError(result)
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
    django.setup()
    print(f"Median of {RUNS}, in ms: new code, then the same code again")
    for language in local.languages():
        # Blank lines make it new to the cache of compiled programs.
        programs = [RECIPES[language].sample + "\n" * number for number in range(RUNS)]
        new = statistics.median(milliseconds(language, code) for code in programs)
        again = statistics.median(milliseconds(language, programs[-1]) for _ in programs)
        print(f"{language:<12}{new:6.0f}{again:6.0f}")


if __name__ == "__main__":
    main()
