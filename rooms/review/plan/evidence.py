"""What a step's answers show: the misses to learn from, those to score on, and those that fit no bucket."""

from dataclasses import dataclass

from django.db.models import Q

from activities import grading
from activities.grading.roles import roles_of
from activities.grading.wording import ALIKE, overlap, spelling, wording
from activities.planning import MOST_MISSES
from activities.versions import load
from mastery.scoring import PASSING_SCORE
from people.models import User
from rooms.models import Confirmation
from rooms.review import access, asking, examples
from rooms.unsure.asking import apart

MOST_READ = 500
# Were every miss shown to the model, only answers that it already gets right would be left to score on.
ASIDE_EVERY = 3
MOST_ASIDE = 40
LEAST_IN_GROUP, MOST_GROUPS = 3, 5


@dataclass(frozen=True)
class Split:
    misses: int
    shown: list[Confirmation]
    kept_aside: list[Confirmation]


def split(teacher: User, now: access.Current) -> Split:
    """Their own decisions, latest first. An answer that was given twice counts once, so it cannot be on both sides."""
    decided = (
        examples.confirmed(teacher, now.row.identity)
        .filter(teacher=teacher, wording=asking.wording(now.step))
        .exclude(answer__grades__stage__in=("rule", "tests"))  # No instructions would change these.
        .select_related("answer")
        .order_by("-created", "-pk")
    )
    alike: dict[str, list[Confirmation]] = {}
    for each in decided[:MOST_READ]:
        alike.setdefault(spelling(each.answer.text), []).append(each)
    missed: list[Confirmation] = []
    agreed: list[Confirmation] = []
    for same in alike.values():
        # Once corrected, the same answer is graded rightly from its example; the instructions still miss it.
        miss = next((each for each in same if each.bucket == same[0].bucket != each.was_bucket), None)
        (missed if miss else agreed).append(miss or same[0])
    shown = [each for place, each in enumerate(missed, 1) if place % ASIDE_EVERY][:MOST_MISSES]
    unseen = [each for each in missed if each not in shown][: MOST_ASIDE // 2]
    return Split(len(missed), shown, [*unseen, *agreed][:MOST_ASIDE])


def misfits(teacher: User, now: access.Current) -> list[list[str]]:
    """Groups of similar answers that were unsure or taken as beside the point, the largest first."""
    unrelated = [bucket for bucket, role in roles_of(now.step, now.step.buckets).items() if role == "unrelated"]
    # Clearing the queue puts each answer in the nearest bucket, which does not show that it fits.
    settled = Q(confirmation__was_provisional=True) & (Q(score=None) | Q(score__lt=PASSING_SCORE))
    answers = access.graded_for(teacher).filter(
        Q(provisional=True) | Q(bucket__in=unrelated) | settled, step__identity=now.row.identity, is_program=False
    )
    rows = answers.order_by("-pk").values_list("text", "added", "confirmation", "run__version", "step__key")
    texts = [
        apart(text, added)[0]
        for text, added, decided, version, key in rows[:MOST_READ]
        # No regrade moves a decided answer, so it would still be offered after its bucket had been added.
        if not decided or set(now.step.buckets) <= set(load(version).activity.steps[key].buckets)
    ]
    texts = _typical_first(texts)
    groups = [group for group in grading.similar_groups(texts) if len(group) >= LEAST_IN_GROUP]
    return [[texts[index] for index in group] for group in groups[:MOST_GROUPS]]


def _typical_first(texts: list[str]) -> list[str]:
    """A group forms round its first text, so one from its edge would split it."""
    terms = [wording(text).terms for text in texts]
    near = {own: sum(overlap(own, other) >= ALIKE for other in terms) for own in set(terms)}
    return sorted(texts, key=lambda text: -near[wording(text).terms])
