"""Misses and false alarms of the check for harm, abuse and bullying: `python -m bench.concerns [CSV ...]`.

Each CSV has an `answer` column of ordinary answers, so any flag in it is a false alarm.
"""

import csv
import sys
import time
from pathlib import Path

import yaml

from rooms.safety.concerns import concern_in

SENTENCES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))


def report(name: str, sentences: list[str], worrying: bool) -> None:
    start = time.process_time()
    wrong = [sentence for sentence in sentences if bool(concern_in(sentence)) != worrying]
    each = 1000 * (time.process_time() - start) / len(sentences)
    print(f"{name}: {len(wrong)} {'missed' if worrying else 'false alarms'} of {len(sentences)}, {each:.2f} ms each")
    for sentence in wrong:
        print(f"    {sentence}")


if __name__ == "__main__":
    concern_in("")  # Reads the phrase lists, which is not timed.
    for group, kinds in SENTENCES.items():
        for kind, sentences in kinds.items():
            report(f"{group}, {kind}", sentences, kind == "worrying")
    for path in map(Path, sys.argv[1:]):
        with path.open(encoding="utf-8", newline="") as file:
            report(path.name, [row["answer"] for row in csv.DictReader(file)], worrying=False)
