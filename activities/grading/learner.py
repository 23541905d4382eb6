"""Learn a step's buckets from its confirmed examples, by kernel regression on their meaning and their words."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from activities.engine.requests import Question
from activities.grading.examples import Example
from activities.grading.roles import may_earn
from activities.grading.shares import Shares, likeliest
from activities.grading.wording import may_differ, overlap, wording
from activities.llm import prompts

WEIGHTS = tomllib.loads(prompts.read("classify.learner.toml"))
MOST_EXAMPLES = 200
ANSWERING = ("right", "partly", "wrong", "mistake", "other")
Vector = Callable[[str], np.ndarray]


@dataclass(frozen=True)
class Opinion:
    probabilities: Shares
    own_say: float  # the power of these probabilities in a blend
    models_say: float  # and of the model's
    stands_alone: bool  # whether it may decide without the model
    knows: frozenset[str]  # the buckets that it can speak for
    suffices: bool = False  # whether the model could add nothing but a look for orders

    def blend(self, shares: Shares) -> Shares:
        """The model's probabilities, with their total for the buckets known here shared out again."""
        own, models = self.own_say, self.models_say
        odds = {name: max(shares.get(name, 0), 1e-4) ** models * self.probabilities[name] ** own for name in self.knows}
        scale = sum(shares.get(name, 0) for name in self.knows) / sum(odds.values())
        return shares | {name: each * scale for name, each in odds.items()}


def opinion(
    vector: Vector, question: Question, roles: dict[str, str], examples: Sequence[Example], answer: str
) -> Opinion | None:
    """None where likeness to the examples would mislead."""
    examples, limits = examples[:MOST_EXAMPLES], WEIGHTS["limits"]
    table, likeness = evidence(vector, question.instructions, roles, examples, answer)
    odds = np.exp(table @ WEIGHTS["evidence"]["weights"])
    probabilities = dict(zip(roles, (odds / odds.sum()).tolist(), strict=True))
    best = likeliest(probabilities)
    nearest = examples[int(likeness.argmax())]
    said, near = wording(answer), wording(nearest.text)
    differs, earns = may_differ(said, near), may_earn(roles, best)
    familiar = wording(question.question).terms.union(*(wording(text).terms for text, name in examples if name == best))
    twins = set(said.stems) == set(near.stems)
    if (differs and twins and nearest.bucket == best) or (earns and not familiar.issuperset(said.figures)):
        return None
    closeness = float(vector(answer) @ vector(nearest.text))
    seen = {example.bucket for example in examples}
    stands_alone = (
        len(examples) >= limits["examples"]
        and len(seen) > 1
        and nearest.bucket == best
        and closeness >= limits["closeness"]
        and not differs
        # An order in any language, or another name in a familiar sentence, brings new words.
        and len(said.terms - familiar) <= len(said.terms) * limits["new_if_earning" if earns else "new"]
    )
    weight = min(1, len(examples) / limits["examples"]) * min(1, max(0, closeness / limits["related"]))
    knows = seen.union(name for name, role in roles.items() if role in ANSWERING)
    own_say, models_say = weight * WEIGHTS["blend"]["learner"], 1 - weight * (1 - WEIGHTS["blend"]["model"])
    return Opinion(probabilities, own_say, models_say, stands_alone, frozenset(knows))


def evidence(
    vector: Vector, instructions: str, roles: dict[str, str], examples: Sequence[Example], answer: str
) -> tuple[np.ndarray, np.ndarray]:
    """A row of signs for each bucket, and the answer's likeness to each example."""
    texts = tuple(example.text for example in examples)
    likeness = likeness_to(vector, answer, texts)
    members = np.array([[example.bucket == name for example in examples] for name in roles], float)
    prior = (members.sum(axis=1) + 1) / (len(texts) + len(roles))
    pulls = _inverse(vector, texts) @ likeness
    right = np.array([role == "right" for role in roles.values()], float)
    fits = np.array([_fit(vector, instructions, text) for text in (answer, *texts)])
    # How much better the answer fits the instructions than the examples like it do.
    gain = fits[0] - fits[1:].mean(axis=0) - pulls @ (fits[1:] - fits[1:].mean(axis=0))
    columns = [(members - prior[:, None]) @ pulls, (members * likeness).max(axis=1), np.log(prior)]
    return np.column_stack([*columns, np.outer(right, gain)]), likeness


def _fit(vector: Vector, instructions: str, text: str) -> tuple[float, float]:
    wanted = wording(instructions).terms
    if not wanted:
        return 0, 0
    return float(vector(text) @ vector(instructions)), len(wording(text).terms & wanted) / len(wanted)


def likeness_to(vector: Vector, text: str, others: Sequence[str]) -> np.ndarray:
    kernel, said = WEIGHTS["kernel"], wording(text)
    meaning = np.exp(kernel["sharpness"] * (np.array([vector(other) for other in others]) @ vector(text) - 1))
    words = [
        kernel["terms"] * overlap(said.terms, other.terms) + kernel["pairs"] * overlap(said.pairs, other.pairs)
        for other in map(wording, others)
    ]
    same_sense = np.array([bool(said.negations) == bool(wording(other).negations) for other in others])
    return (kernel["meaning"] * meaning + words) * np.where(same_sense, 1, kernel["negated"])


@lru_cache(maxsize=64)
def _inverse(vector: Vector, texts: tuple[str, ...]) -> np.ndarray:
    gram = np.array([likeness_to(vector, text, texts) for text in texts])
    return np.linalg.inv(gram + WEIGHTS["kernel"]["noise"] * np.eye(len(texts)))
