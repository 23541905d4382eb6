"""What waits for a teacher: appeals, then provisional grades, then the random sample."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from activities import grading
from activities.engine.requests import Question
from activities.models import Step
from people.models import User
from rooms.access import rooms_taught_by
from rooms.models import Answer, Confirmation
from rooms.models.runs import DOUBTED
from rooms.review import access, asking, sampling
from rooms.unsure.asking import apart

SHOWN = 200
CARDS_SHOWN = 40  # of doubted answers; the sample follows them
SAMPLE_SHOWN = 20
ACTIVITIES_SHOWN = 8
SAMPLE_AGE = timedelta(days=30)


@dataclass(frozen=True)
class Group:
    """Similar answers to one question, all in the same bucket."""

    answers: list[Any]

    @cached_property
    def question(self) -> Question:
        """Read only for the cards that are shown, since it needs the whole activity."""
        return asking.question_of(self.answers[0])[1]

    @property
    def buckets(self) -> list[str]:
        return list(asking.step_of(self.answers[0]).buckets)

    @property
    def consequence(self) -> tuple[int, ...]:
        return (
            sum(answer.appealed is not None for answer in self.answers),
            sum(answer.provisional and answer.sets_score for answer in self.answers),
            sum(answer.provisional for answer in self.answers),
            len(self.answers),
        )


def counts(teacher: User) -> dict[str, int]:
    doubted = access.graded_for(teacher).filter(DOUBTED)
    return doubted.aggregate(appeals=Count("appealed"), unsure=Count("pk", filter=Q(appealed=None)))


def groups(answers: QuerySet[Answer]) -> list[Group]:
    earlier = Answer.objects.filter(
        run=OuterRef("run"), author=OuterRef("author"), step=OuterRef("step"), pk__lt=OuterRef("pk")
    )
    # A step's first scored answer is the one that counts.
    described = (
        Answer.objects.annotate(sets_score=~Exists(earlier.exclude(score=None)))
        .select_related("run", "author", "step__section__version__activity", "asked_question", "confirmation")
        .defer("run__state_json", "step__section__version__source")
    )
    doubted = described.filter(pk__in=answers.filter(DOUBTED).values("pk"))
    doubted = doubted.order_by(F("appealed").asc(nulls_last=True), "-sets_score", "pk")
    recent = answers.filter(appealed=None, confirmation=None, created__gt=timezone.now() - SAMPLE_AGE)
    drawn = described.filter(pk__in=sampling.drawn(recent).order_by("-pk").values("pk")[:SAMPLE_SHOWN])
    alike = defaultdict(list)
    for answer in [*doubted[:SHOWN], *drawn.order_by("-pk")]:
        asked = repr(answer.asked_question.question) if hasattr(answer, "asked_question") else ""
        alike[answer.step_id, answer.bucket, asked].append(answer)
    ordered = _in_order([Group(similar) for same in alike.values() for similar in _similar(same)])
    sample = [group for group in ordered if not any(group.consequence[:-1])]
    urgent = ordered[: min(len(ordered) - len(sample), CARDS_SHOWN)]
    return [*_from_a_few_activities(urgent), *_from_a_few_activities(sample)]


def _from_a_few_activities(cards: list[Group]) -> Iterator[Group]:
    """Each activity must be read whole, which is slow after a restart. "Look for more" brings the rest."""
    versions = set()
    for card in cards:
        versions.add(card.answers[0].run.version_id)
        if len(versions) > ACTIVITIES_SHOWN:
            return
        yield card


def _similar(answers: list[Any]) -> Iterator[list[Any]]:
    """First words are compared alone too: a reply of "not sure" would hide that only one of them says "not"."""
    for places in grading.similar_groups([apart(answer.text, answer.added)[0] for answer in answers]):
        begun_alike = [answers[place] for place in places]
        for whole in grading.similar_groups([answer.text for answer in begun_alike]):
            yield [begun_alike[place] for place in whole]


def _in_order(found: list[Group]) -> list[Group]:
    """Cards of one urgency stay together by step, so that a teacher reads each question once."""
    together = defaultdict(list)
    for group in sorted(found, key=lambda group: group.consequence, reverse=True):
        urgency = next(place for place, count in enumerate(group.consequence) if count)
        together[urgency, group.answers[0].step.identity].append(group)
    return [group for cards in together.values() for group in cards]


def held_back(teacher: User) -> list[tuple[access.Current, int]]:
    """Each step whose wording has changed under some of their examples, and how many."""
    # Examples are few beside answers, so each is checked in turn.
    taught = Exists(rooms_taught_by(teacher).filter(pk=OuterRef("answer__run__room")))
    theirs = Confirmation.objects.filter(taught, is_example=True)
    rows = list(theirs.values_list("identity", "wording").annotate(Count("pk")))
    steps = access.current({identity for identity, _wording, _count in rows})
    stale: Counter[UUID] = Counter()
    for identity, wording, count in rows:
        if steps[identity].step.question is not None and wording != asking.wording(steps[identity].step):
            stale[identity] += count
    return [(steps[identity], count) for identity, count in stale.most_common()]


def answered_steps(teacher: User) -> list[UUID]:
    """The identities of those that their students have answered, latest first."""
    graded = access.graded_for(teacher)
    rows: QuerySet[Any]
    if access.teaches_everywhere(teacher):  # One look at each step is quicker than reading every answer.
        last = graded.filter(step=OuterRef("pk")).order_by("-pk").values("pk")[:1]
        rows = Step.objects.values_list("identity").annotate(latest=Max(Subquery(last)))
    else:
        # An answer that has a step was graded, so the index of marks says all that is needed.
        theirs = Answer.objects.filter(run__room__in=rooms_taught_by(teacher))
        newest = theirs.values("step").annotate(latest=Max("pk")).values("latest")
        rows = Answer.objects.filter(pk__in=newest).exclude(step=None)
        rows = rows.values_list("step__identity").annotate(latest=Max("pk"))
    return [identity for identity, latest in rows.order_by("-latest") if latest]


def steps(teacher: User, identities: Iterable[UUID]) -> QuerySet[Any]:
    """Latest first, with the agreement on each."""
    sampled = Q(confirmation__sampled=True)
    return (
        access.graded_for(teacher)
        .filter(step__in=Step.objects.filter(identity__in=identities))
        .values(identity=F("step__identity"))
        .annotate(
            title=Max("step__title"),
            activity=Max("step__section__version__activity__title"),
            answers=Count("pk"),
            examples=Count("pk", filter=Q(confirmation__is_example=True)),
            sample=Count("pk", filter=sampled),
            agreed=Count("pk", filter=sampled & Q(confirmation__bucket=F("confirmation__was_bucket"))),
            latest=Max("pk"),
        )
        .order_by("-latest")
    )
