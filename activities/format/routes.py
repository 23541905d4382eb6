"""Where a step can lead, as far as the file alone can tell."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from activities.format.definitions import Step

END = "end"
RETRY_NAMES = frozenset(
    {
        "incorrect",
        "partial_understanding",
        "not_understand",
        "limited_effort",
        "off_topic",
        "asking_clarifying_questions",
        "set_language",
    }
)
EXIT_NAMES = frozenset({"exit", "quit", "done", "return", "go_back"})


def outcomes(step: Step, bucket: str) -> list[str]:
    """Where a player's bucket may lead. The step's own key stands for a stay."""
    transition = step.transitions[bucket]
    target = transition.next_section_and_step
    if isinstance(target, str):
        return [target]
    branches = target or []
    places = [branch.goto for branch in branches]
    if any(not branch.condition for branch in branches):
        return places
    if transition.completes:
        return [*places, END]
    return [*places, usual_course(step, bucket)]


def usual_course(step: Step, bucket: str) -> str:
    """Where a bucket leads when nothing names a target or completes the activity."""
    stays = bucket in RETRY_NAMES or not step.transitions[bucket].counts_as_attempt
    return step.key if stays else step.following


def playable_buckets(step: Step) -> list[str]:
    return [bucket for bucket in step.buckets if bucket in step.transitions]


def destinations(step: Step) -> list[str]:
    if step.question is None:
        return [step.next_section_and_step or step.following]
    places: list[str] = []
    for bucket in playable_buckets(step):
        transition = step.transitions[bucket]
        # A random event with nowhere of its own to go leaves that to the player's bucket.
        if bucket not in step.random_buckets or transition.next_section_and_step or transition.completes:
            places += outcomes(step, bucket)
    return [place for place in dict.fromkeys(places) if place != step.key]


def is_open(step: Step) -> bool:
    """Whether a step with no maximum of its own is a game, conversation or menu, and so never runs out."""
    buckets = [bucket for bucket in playable_buckets(step) if bucket not in step.random_buckets]
    if any({"correct", "incorrect"} & set(bucket.split("_")) for bucket in buckets):
        return False
    # All the places in one branch list count together as one.
    leaving = {bucket: frozenset(outcomes(step, bucket)) - {step.key} for bucket in buckets}
    if any(leaving.get(name) for name in EXIT_NAMES):
        return True
    return len({places for places in leaving.values() if places}) >= 2
