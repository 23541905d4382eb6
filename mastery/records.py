"""Learners' stored evidence, and the states that are folded from it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import connection, transaction
from django.db.models import QuerySet

from mastery import rule
from mastery.models import Evidence, Mastery, Skill
from people.models import User

Pair = tuple[int, int]  # A learner's id and a skill's.
READ = ("score", "aided", "at", "sure", "misconception", "probe", "items", "threshold", "critical")
KEPT = ("state", "estimate", "mistaken", "flagged", "answers", "failures", "mastered_at", "review_since")


def evidence_of(learner_id: int, skill_id: int) -> list[rule.Evidence]:
    """What stands, oldest first."""
    return _by_pair(Evidence.objects.filter(learner=learner_id, skill=skill_id))[learner_id, skill_id]


def standing(learner_id: int, skill_id: int) -> rule.Standing:
    declared = Mastery.objects.filter(learner=learner_id, skill=skill_id).values_list("declared", flat=True).first()
    return rule.fold(evidence_of(learner_id, skill_id), declared or "")


@transaction.atomic
def declare(learner: User, skill: Skill, level: str) -> None:
    """An empty level takes the declaration back."""
    if level and level not in rule.PRIORS:
        raise ValueError(f"A level is low, medium or high, not {level!r}.")
    hold([learner.pk])
    Mastery.objects.update_or_create(learner=learner, skill=skill, defaults={"declared": level})
    refold([(learner.pk, skill.pk)])


def hold(learner_ids: Iterable[int]) -> None:
    """Make others who would change these learners' records wait for this transaction. Lock any room first.

    It is the learner that is held, and not one skill, since a completion depends on several.
    """
    if connection.features.has_select_for_update:  # SQLite has one writer at a time.
        learners = User.objects.filter(pk__in=learner_ids).order_by("pk")
        list(learners.select_for_update(no_key=True).values_list("pk"))


def refold(pairs: Collection[Pair]) -> set[Pair]:
    """Store the states of learners who are held. Gives the pairs that have gained or lost mastery."""
    if not pairs:
        return set()
    among = {"learner__in": {pair[0] for pair in pairs}, "skill__in": {pair[1] for pair in pairs}}
    evidence = _by_pair(Evidence.objects.filter(**among))
    rows = Mastery.objects.filter(**among).values_list("learner", "skill", "declared", *KEPT)
    stored = {row[:2]: row[2:] for row in rows}
    changed, turned = [], set()
    for pair in pairs:
        if pair not in stored and not evidence[pair]:
            continue
        declared, *before = stored.get(pair, ("", None))
        folded = rule.fold(evidence[pair], declared)
        after = {name: getattr(folded, name) for name in KEPT}
        if before != list(after.values()):
            changed.append(Mastery(learner_id=pair[0], skill_id=pair[1], **after))
        if (before[0] == "mastered") != (folded.state == "mastered"):
            turned.add(pair)
    Mastery.objects.bulk_create(changed, update_conflicts=True, update_fields=KEPT, unique_fields=["learner", "skill"])
    return turned


def _by_pair(rows: QuerySet[Evidence]) -> dict[Pair, list[rule.Evidence]]:
    found = defaultdict(list)
    in_order = rows.filter(superseded=False).order_by("at", "answer_id")
    for learner, skill, item, *rest in in_order.values_list("learner", "skill", "item", *READ):
        found[learner, skill].append(rule.Evidence(str(item), *rest))
    return found
