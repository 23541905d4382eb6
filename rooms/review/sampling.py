"""The random sample of confident grades, which is the only fair measure of agreement."""

from uuid import UUID

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery

from people import keeper
from people.models import User
from rooms.access import rooms_taught_by
from rooms.models import Answer, Confirmation, Grade

ONE_IN = 10
JUDGED = ("model", "examples")  # The stages that can be mistaken.
_PRIME = 2_147_483_647


def drawn(answers: QuerySet[Answer]) -> QuerySet[Answer]:
    """By a scramble of the id: the same on every visit, and blind to the answer, its grade and its author."""
    spread = F("pk") * 1_103_515_245 % _PRIME
    stage = Grade.objects.filter(answer=OuterRef("pk")).order_by("-pk").values("stage")[:1]
    answers = answers.alias(lot=spread * spread % _PRIME % ONE_IN, stage=Subquery(stage))
    answers = answers.exclude(step__section__version__activity__owner__username=keeper.USERNAME)
    return answers.filter(lot=0, provisional=False, stage__in=JUDGED)


def agreement(teacher: User, identity: UUID) -> dict[str, int]:
    """How many of the step's sample have been `checked`, and how many of those `agreed`."""
    sample = Confirmation.objects.filter(identity=identity, sampled=True)
    return sample.filter(answer__run__room__in=rooms_taught_by(teacher)).aggregate(
        checked=Count("pk"), agreed=Count("pk", filter=Q(bucket=F("was_bucket")))
    )
