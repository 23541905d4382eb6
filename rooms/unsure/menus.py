"""Which options to offer when it is unclear what a player chose. Pure: no database, model or clock."""

import re

from activities.engine.scene import Scene
from activities.engine.state import Heard
from activities.format.definitions import Activity, Step
from activities.format.routes import outcomes
from activities.grading.roles import roles_of

MOST_BUTTONS = 3
LIKELY = 0.1
# Words that a bucket's name may have without giving anything away.
FILLERS = {"a", "an", "the", "to", "go", "choose", "chose", "pick", "select", "take", "explore", "visit", "option"}


def options(activity: Activity, heard: Heard, probabilities: dict[str, float]) -> list[list[str]]:
    """Each button's label and bucket, the likeliest first. Empty if the likeliest bucket should just be played."""
    scene = Scene(activity, heard.state)
    step = scene.step
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    likely = [
        bucket
        for bucket in ranked
        if probabilities[bucket] >= LIKELY
        and bucket in step.transitions
        and bucket not in step.random_buckets
        and scene.holds(step.transitions[bucket].metadata_conditions)
    ][:MOST_BUTTONS]
    if len({tuple(outcomes(step, bucket)) for bucket in likely}) < 2:
        return []
    seen = set(_words(f"{heard.question.context} {heard.question.question}"))
    labels = {bucket: _label(step, bucket, seen) for bucket in likely}
    if not labels[likely[0]] and outcomes(step, likely[0]) != [step.key]:
        return []  # They have probably found a hidden branch, and buttons would lead them away from it.
    return [[label, bucket] for bucket, label in labels.items() if label]


def _label(step: Step, bucket: str, seen: set[str]) -> str:
    """The author's own label, or else the bucket's name if it tells the player nothing that the step has not."""
    if not step.select_all and (labels := [label for label, chosen in step.choices.items() if chosen == bucket]):
        return labels[0].strip()
    words = _words(bucket)
    telling = set(words) - FILLERS
    if roles_of(step, [bucket])[bucket] == "other" and telling and telling <= seen:
        return " ".join(words).capitalize()
    return ""


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
