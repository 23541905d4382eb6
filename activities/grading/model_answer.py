"""Compare an answer with the teacher's model answer, on a step whose instructions are one."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from activities.grading.entailment import Reading
from activities.grading.wording import wording

LABELLED = re.compile(r"(?:the )?(?:model|reference|correct|right|expected) answer(?: is)?: *(\S.{0,399})", re.I)
HEAD = Path(__file__).with_name("model_answer.npy")
# What the head tells apart: a right answer, one that goes against the model answer, and one that falls short of it.
OUTCOMES = {"right": 0, "mistake": 1, "other": 1, "wrong": 2}


class Comparison(NamedTuple):
    reading: Reading
    odds: np.ndarray  # the logarithm of each outcome's probability


Compare = Callable[[str], Comparison | None]


def given_in(instructions: str, roles: dict[str, str]) -> str | None:
    """None where the instructions say anything more, or the step gives partial credit: the head knows of neither."""
    present = set(roles.values())
    found = LABELLED.fullmatch(instructions.strip())
    return found[1] if found and {"right", "wrong"} <= present and "partly" not in present else None


def signs(reading: Reading, vector: Callable[[str], np.ndarray], question: str, wanted: str, answer: str) -> np.ndarray:
    """All that the head weighs."""
    said, key = wording(answer).terms, wording(wanted).terms
    unasked = key - wording(question).terms
    shared = [len(said & key) / max(1, len(key)), len(said & key) / max(1, len(said))]
    words = [*shared, len(said & unasked) / max(1, len(unasked)), np.log1p(len(said)) / 2]
    likeness = vector(answer) @ vector(wanted)
    return np.concatenate([[1, likeness], words, reading.logits / 4, reading.verdict, reading.gist])


def compare(
    read: Callable[[str, str], Reading | None],
    vector: Callable[[str], np.ndarray],
    question: str,
    wanted: str,
    answer: str,
) -> Comparison | None:
    if (reading := read(answer, wanted)) is None:
        return None
    row = signs(reading, vector, question, wanted, answer)
    return Comparison(reading, normalised(row @ _head())) if len(row) == len(_head()) else None


def by_bucket(odds: np.ndarray, roles: dict[str, str]) -> np.ndarray:
    """The logarithm of each bucket's probability. Buckets of one outcome share it, and all of these hold answers."""
    outcomes = [OUTCOMES[role] for role in roles.values()]
    shares = np.exp(odds)
    if OUTCOMES["mistake"] not in outcomes:
        shares[OUTCOMES["wrong"]] += shares[OUTCOMES["mistake"]]
    return np.log([shares[outcome] / outcomes.count(outcome) for outcome in outcomes])


def normalised(odds: np.ndarray) -> np.ndarray:
    return odds - np.logaddexp.reduce(odds, axis=-1, keepdims=True)


@cache
def _head() -> np.ndarray:
    return np.load(HEAD)
