"""What an answer earns, and what a run scores. Pure: no database, model or clock."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from activities.format.routes import outcomes, playable_buckets
from activities.format.scores import PASSING_SCORE, is_non_answer, score_by_name

if TYPE_CHECKING:
    from activities.format.definitions import Step


def bucket_score(step: Step, bucket: str, stayed: bool | None = None) -> float | None:
    """What an answer in this bucket earns, or None if it shows nothing about what the learner knows.

    Branches and scripts choose their destination during the turn, so a caller that has played the turn says whether
    it `stayed`. Otherwise a bucket is taken to stay only if it can do nothing else.
    """
    if bucket not in step.transitions:
        return None
    if (stated := _stated_score(step, bucket)) is not None:
        return stated
    if step.transitions[bucket].misconception and can_be_passed(step):
        return 0.0  # Wherever it leads, its author has called it a mistake.
    if is_non_answer(bucket):
        return None
    if stayed is None:
        stayed = set(outcomes(step, bucket)) == {step.key}
    # A wrong answer with a name of its own, such as `off_by_one`.
    return 0.0 if stayed and step.transitions[bucket].counts_as_attempt and can_be_passed(step) else None


def can_be_passed(step: Step) -> bool:
    return step.question is not None and any(
        (_stated_score(step, bucket) or 0) >= PASSING_SCORE for bucket in playable_buckets(step)
    )


def run_score(visited: Collection[str], earned: Iterable[tuple[str, float | None]]) -> float | None:
    """The mean first score over the visited steps that can be passed, given each answer's step and score in order."""
    if not visited:
        return None
    first: dict[str, float] = {}
    for step, score in earned:
        if score is not None and step not in first:
            first[step] = score
    steps = dict.fromkeys(visited)
    return sum([first.get(step, 0) for step in steps]) / len(steps)


def _stated_score(step: Step, bucket: str) -> float | None:
    """The score that the author gave, outright or by the bucket's name."""
    if (score := step.transitions[bucket].score) is not None:
        return score
    return score_by_name(bucket)
