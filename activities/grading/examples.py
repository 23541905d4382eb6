"""Answers whose bucket a teacher has confirmed."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from activities.grading.wording import spelling

LEAST_EXAMPLES = 3  # to learn from
SHOWN, LONGEST_SHOWN = 6, 200


class Example(NamedTuple):
    text: str
    bucket: str


def confirmed_bucket(examples: Sequence[Example], answer: str) -> str | None:
    """The bucket of this very answer, unless it has been confirmed in more than one."""
    spelt = spelling(answer) if examples else ""
    buckets = {example.bucket for example in examples if spelling(example.text) == spelt}
    return buckets.pop() if len(buckets) == 1 else None


def for_prompt(examples: Sequence[Example], buckets: list[str]) -> list[Example]:
    """A few short ones, from each bucket in turn. They do not depend on the answer, so a model reads them once."""
    short = [example for example in dict.fromkeys(examples) if len(example.text) <= LONGEST_SHOWN]
    rounds = zip_longest(*([example for example in short if example.bucket == bucket][:2] for bucket in buckets))
    return [example for each in rounds for example in each if example][:SHOWN]
