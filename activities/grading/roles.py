"""What each bucket is for, as far as its score or its name tells."""

import re

from activities.format.definitions import Step
from activities.format.scores import PASSING_SCORE, score_by_name
from activities.grading.names import plain

# The first pattern that fits the whole name wins. Any other name, such as a menu's option, has the role "other".
NAMES = {
    "language": r"(set|change|switch)_language|language_(change|preference)",
    "question": r"(ask(ing|s)?_)?clarif\w+|asking_questions?",
    "shrug": r"(limited|low|minimal|no)_effort",
    "unrelated": r"off_?topic|unrelated|irrelevant",
    "partly": r"incomplete",
    "wrong": r"incorrect\w*|wrong",
    "lost": r"confused|unclear|unsure|not_understand|(\w+_)?(hint|help|guidance)",
}
# Where an answer that must earn nothing goes, best first.
REFUSALS = ["unrelated", "shrug", "wrong", "lost", "question", "mistake", "other", "partly", "language", "right"]


def roles_of(step: Step | None, buckets: list[str]) -> dict[str, str]:
    roles = {}
    for bucket in buckets:
        role = next((role for role, pattern in NAMES.items() if re.fullmatch(pattern, plain(bucket))), "other")
        score = step.transitions[bucket].score if step and bucket in step.transitions else None
        if earned := score_by_name(plain(bucket)) if score is None else score:
            role = "right" if earned >= PASSING_SCORE else "partly"
        elif score == 0 and role in ("right", "partly", "other"):
            role = "mistake"
        roles[bucket] = role
    return roles


def may_earn(roles: dict[str, str], bucket: str) -> bool:
    """Beside a verdict, a name of the teacher's own may be the right answer. On a menu, nothing is earned."""
    marked = not {"right", "partly", "wrong"}.isdisjoint(roles.values())
    return marked and roles[bucket] in ("right", "partly", "other")


def alike(step: Step, roles: dict[str, str], bucket: str) -> list[str]:
    """The other buckets that earn the same and lead to the same place, whatever they say on the way."""

    def effect(name: str) -> object:
        transition, role = step.transitions[name], roles[name]
        if role in ("other", "language"):  # a menu's options differ, even where they lead to one step
            return name
        earned = (role, transition.score) if role in ("right", "partly") else role in ("wrong", "mistake")
        return earned, transition.model_dump(exclude={"score", "content_blocks", "ai_feedback"})

    known = [name for name in roles if name in step.transitions]
    own = effect(bucket) if bucket in known else None
    return [name for name in known if name != bucket and effect(name) == own]


def refusal(roles: dict[str, str]) -> str:
    return min(roles, key=lambda bucket: REFUSALS.index(roles[bucket]))


def can_refuse(roles: dict[str, str]) -> bool:
    """On some steps every bucket earns something, or changes the language."""
    return roles[refusal(roles)] not in ("right", "partly", "language")


def is_verdict(bucket: str) -> bool:
    """Whether the name says "right". One that has a score, such as `paris`, may be the answer itself."""
    return score_by_name(plain(bucket)) == 1
