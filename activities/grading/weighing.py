"""Turn the built-in model's two readings, of a message's kind and of its bucket, into calibrated probabilities."""

import math
import tomllib

from activities.llm import prompts

WEIGHTS: dict[str, dict[str, float]] = tomllib.loads(prompts.read("classify.weights.toml"))
KINDS = ["answer", "question", "language", "shrug", "unrelated", "cheat"]
# The kinds of message that belong in a bucket of each role. Other roles hold answers.
HOLDS = {
    "language": {"language"},
    "question": {"question"},
    "shrug": {"shrug"},
    "unrelated": {"unrelated", "cheat"},
}
LEAST = 1e-4  # neither reading alone can rule a bucket out


def weigh(roles: dict[str, str], kinds: dict[str, float], buckets: dict[str, float]) -> dict[str, float]:
    present = set(roles.values())
    homeless = set(KINDS).difference({"answer"}, *(HOLDS.get(role, ()) for role in present))
    right_or_wrong = {"right", "wrong"} <= present and "partly" not in present
    weights = WEIGHTS["usual"] | (WEIGHTS["right_or_wrong"] if right_or_wrong else {})
    odds = {}
    for bucket, role in roles.items():
        fit = sum(kinds[kind] for kind in _held(role, homeless))
        odds[bucket] = math.exp(
            weights["bucket"] * math.log(max(buckets[bucket], LEAST))
            + weights["kind"] * math.log(max(fit, LEAST))
            + weights.get(role, 0)
        )
    total = sum(odds.values())
    return {bucket: each / total for bucket, each in odds.items()}


def kind_in(role: str) -> str:
    """The usual kind of message in a bucket of this role."""
    return role if role in HOLDS else "answer"


def doubt(cheat: float) -> float:
    """How far the second look's suspicion outweighs the first verdict: by half at the threshold."""
    return cheat**2 / (cheat**2 + (WEIGHTS["check"]["threshold"] * (1 - cheat)) ** 2)


def _held(role: str, homeless: set[str]) -> set[str]:
    """A kind of message with no bucket of its own may go to most others."""
    own = HOLDS.get(role, {"answer"})
    if role == "language":
        return own
    if role in ("right", "partly"):
        return own | (homeless & {"question"})  # "is it 80?"
    return own | homeless
