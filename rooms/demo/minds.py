"""How each kind of simulated learner answers. Pure: chance is passed in."""

from dataclasses import dataclass
from random import Random

from activities.format.definitions import Step
from activities.format.routes import playable_buckets
from mastery.scoring import PASSING_SCORE, bucket_score


@dataclass(frozen=True)
class Kind:
    name: str
    accuracy: float
    reach: float = 1  # The share of the course's questions that they get through.
    practice: int = 0  # Answers that they will spend on each skill that is left unmastered.
    weakness: str = ""  # What they do in one skill: hold a "misconception", or get "stuck".
    certainty: str = ""
    late: bool = False


KNOWER = Kind("knower", 0.96, practice=12, certainty="sure")
STEADY = Kind("steady", 0.8, practice=8)
GUESSER = Kind("guesser", 0.35, certainty="guessing")
MISTAKEN = Kind("mistaken", 0.88, weakness="misconception")
STUCK = Kind("stuck", 0.7, practice=4, weakness="stuck")
STOPPED = Kind("stopped", 0.75, reach=0.5)
ABSENT = Kind("absent", 0, reach=0)
LATE = Kind("late", 0.9, practice=12, late=True)
# Dealt in this order, so that even a small class has one of each.
KINDS = (KNOWER, MISTAKEN, STOPPED, GUESSER, STUCK, ABSENT, STEADY, LATE, STEADY, MISTAKEN, KNOWER, STOPPED)


def choose(step: Step, kind: Kind, weak: bool, misses: int, chance: Random) -> str:
    """The bucket that their answer falls in. `weak` says that this step is of their weak skill."""
    scores = {bucket: bucket_score(step, bucket) for bucket in playable_buckets(step) if bucket != "set_language"}
    right = [bucket for bucket, score in scores.items() if score is not None and score >= PASSING_SCORE]
    wrong = [bucket for bucket, score in scores.items() if score is not None and score < PASSING_SCORE]
    # A wrong bucket that no button or rule leads to is there for the model, and has no words to borrow.
    wrong = [bucket for bucket in wrong if wordings(step, bucket)] or wrong
    named = [bucket for bucket in wrong if step.transitions[bucket].misconception]
    plain = [bucket for bucket in wrong if bucket not in named]
    if weak and kind.weakness == "stuck" and wrong:
        return chance.choice(plain or wrong)
    if weak and kind.weakness == "misconception" and named and chance.random() < 0.4**misses:
        return named[0]
    likely = right if chance.random() < kind.accuracy else plain * 3 + named
    return chance.choice(likely or right or list(scores) or step.buckets)


def wordings(step: Step, bucket: str) -> list[str]:
    """Answers that the step's own buttons and rules put in this bucket."""
    labels = [label for label, sorted_as in step.choices.items() if sorted_as == bucket]
    if step.select_all and bucket == "correct":
        labels = ["\n".join(labels)]
    rules = step.match.get(bucket, [])
    numbers = [f"{rule.number:g}" for rule in rules if rule.number is not None]
    return [*labels, *numbers, *(rule.text for rule in rules if rule.text)]
