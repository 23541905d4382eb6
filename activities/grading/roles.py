"""What each bucket is for, as far as its score or its name tells."""

import re

from activities.format.definitions import Step
from activities.grading.names import plain

# The first pattern that fits the whole name wins. Any other name, such as a menu's option, has the role "other".
NAMES = {
    "language": r"(set|change|switch)_language|language_(change|preference)",
    "question": r"(ask(ing|s)?_)?clarif\w+|asking_questions?",
    "shrug": r"(limited|low|minimal|no)_effort",
    "unrelated": r"off_?topic|unrelated|irrelevant",
    "right": r"(correct|excellent)\w*",
    "partly": r"partial\w*|close|incomplete",
    "wrong": r"incorrect\w*|wrong",
    "lost": r"confused|unclear|unsure|not_understand|(\w+_)?(hint|help|guidance)",
}
PASSING_SCORE = 0.6
# Where an answer that must earn nothing goes, best first.
REFUSALS = ["unrelated", "shrug", "wrong", "lost", "question", "mistake", "other", "partly", "language", "right"]


def roles_of(step: Step, buckets: list[str]) -> dict[str, str]:
    roles = {}
    for bucket in buckets:
        role = next((role for role, pattern in NAMES.items() if re.fullmatch(pattern, plain(bucket))), "other")
        score = step.transitions[bucket].score if bucket in step.transitions else None
        if score:
            role = "right" if score >= PASSING_SCORE else "partly"
        elif score == 0 and role in ("right", "partly", "other"):
            role = "mistake"
        roles[bucket] = role
    return roles


def may_earn(roles: dict[str, str], bucket: str) -> bool:
    """Beside a verdict, a name of the teacher's own may be the right answer. On a menu, nothing is earned."""
    marked = not {"right", "partly", "wrong"}.isdisjoint(roles.values())
    return marked and roles[bucket] in ("right", "partly", "other")


def refusal(roles: dict[str, str]) -> str:
    return min(roles, key=lambda bucket: REFUSALS.index(roles[bucket]))


def is_verdict(bucket: str) -> bool:
    """Whether the name says "right". One that has a score, such as `paris`, may be the answer itself."""
    return bool(re.fullmatch(NAMES["right"], plain(bucket)))
