"""The learner for a step with a model answer: it starts from the comparison, and confirmed examples correct it."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from activities.engine.requests import Question
from activities.grading import learner
from activities.grading.examples import LEAST_EXAMPLES, Example
from activities.grading.learner import WEIGHTS, Opinion, Vector
from activities.grading.model_answer import OUTCOMES, Compare, Comparison, by_bucket, normalised
from activities.grading.shares import likeliest
from activities.grading.wording import overlap

MOST_EXAMPLES = 60  # each costs a reading, once


def opinion(
    compare: Compare,
    vector: Vector,
    question: Question,
    roles: dict[str, str],
    examples: Sequence[Example],
    answer: str,
) -> Opinion | None:
    """None if the answer is too long to compare."""
    if (own := compare(answer)) is None:
        return None
    weights, limits = WEIGHTS["compared"], WEIGHTS["limits"]
    answering = {name: role for name, role in roles.items() if role in OUTCOMES}
    usable = [example for example in examples if example.bucket in answering][:MOST_EXAMPLES]
    known = [(example, each) for example in usable if (each := compare(example.text))]
    odds, trust, plain = by_bucket(own.odds, answering), 0.0, None
    if len(known) >= LEAST_EXAMPLES:
        # The plain learner knows when likeness misleads, as with a new number or a negation.
        plain = learner.opinion(vector, question, roles, examples, answer)
        trust = min(1, len(known) / limits["examples"]) * (1 if plain else 0.5)
        odds += trust * (normalised(evidence(vector, answering, known, answer, own) @ weights["evidence"]) - odds)
    probabilities = dict(zip(answering, np.exp(normalised(odds)).tolist(), strict=True))
    best = likeliest(probabilities)
    own_say, models_say = (
        untaught + trust * (taught - untaught)
        for untaught, taught in zip(weights["blend"], weights["taught_blend"], strict=True)
    )
    return Opinion(
        probabilities,
        own_say,
        models_say,
        stands_alone=bool(plain and plain.stands_alone and plain.probabilities[best] > 0.5),
        knows=frozenset(answering),
        suffices=bool(plain) and len(known) >= limits["enough"] and answering == roles,
    )


def evidence(
    vector: Vector, roles: dict[str, str], known: Sequence[tuple[Example, Comparison]], answer: str, own: Comparison
) -> np.ndarray:
    """A row of signs for each bucket."""
    texts = [answer, *(example.text for example, _ in known)]
    compared = [own, *(each for _, each in known)]
    verdicts = _nearness(np.array([each.reading.verdict for each in compared]))
    gists = _nearness(np.array([each.reading.gist for each in compared]))
    words = _in_words(vector, answer, tuple(texts[1:]))
    # Two answers are alike only if they stand alike to the model answer, however many words they share.
    kernel = verdicts * (gists + words) / 3
    likeness = kernel[0, 1:]
    pulls = np.linalg.solve(kernel[1:, 1:] + WEIGHTS["compared"]["noise"] * np.eye(len(known)), likeness)
    members = np.array([[example.bucket == name for example, _ in known] for name in roles], float)
    prior = (members.sum(axis=1) + 1) / (len(known) + len(roles))
    odds = np.array([by_bucket(each.odds, roles) for each in compared])
    usual = odds[1:].mean(axis=0)
    columns = [(members - prior[:, None]) @ pulls, (members * likeness).max(axis=1), np.log(prior)]
    # The last is what the comparison says of the examples like this answer, which their buckets have settled.
    return np.column_stack([*columns, odds[0], usual + pulls @ (odds[1:] - usual)])


def _nearness(states: np.ndarray) -> np.ndarray:
    """On the scale of the examples' own spread. The first state is the answer's."""
    products = states @ states.T
    distances = np.maximum(np.add.outer(products.diagonal(), products.diagonal()) - 2 * products, 0)
    return np.exp(-WEIGHTS["compared"]["sharpness"] * distances / max(distances[1:, 1:].mean(), 1e-6))


def _in_words(vector: Vector, answer: str, texts: tuple[str, ...]) -> np.ndarray:
    first = _row(vector, answer, (answer, *texts))
    return np.vstack([first, np.column_stack([first[1:], _rows(vector, texts)])])


@lru_cache(maxsize=64)
def _rows(vector: Vector, texts: tuple[str, ...]) -> np.ndarray:
    return np.array([_row(vector, text, texts) for text in texts])


def _row(vector: Vector, text: str, others: Sequence[str]) -> np.ndarray:
    return learner.likeness_to(vector, text, others) + [overlap(_runs(text), _runs(other)) for other in others]


@lru_cache(maxsize=256)
def _runs(text: str) -> frozenset[str]:
    """Runs of letters, which keep small words and their order, and forgive spelling."""
    letters = " " + " ".join(re.findall(r"\w+", text.casefold())) + " "
    return frozenset(letters[at : at + size] for size in (3, 5, 8) for at in range(len(letters) - size + 1))
