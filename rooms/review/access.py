"""Which answers and steps a teacher may review."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404

from activities import format, models
from activities.access import visible_to
from activities.versions import load
from people.models import User
from rooms.access import rooms_taught_by
from rooms.models import Answer


def teaches_everywhere(teacher: User) -> bool:
    """Then a query need not list the rooms, which would make it visit each of them."""
    return teacher.teaches and teacher.is_superuser


def graded_for(teacher: User) -> QuerySet[Answer]:
    # Told IS NOT NULL, SQLite would read every answer through the index of steps.
    graded = Answer.objects.filter(status=Answer.Status.DONE).exclude(step=None)
    return graded if teaches_everywhere(teacher) else graded.filter(run__room__in=rooms_taught_by(teacher))


@dataclass(frozen=True)
class Current:
    """A step in the published version or, if that has dropped it, in the last that had it."""

    row: models.Step
    step: format.definitions.Step

    @property
    def version(self) -> models.Version:
        return self.row.section.version


def current(identities: set[UUID]) -> dict[UUID, Current]:
    rows: dict[UUID, models.Step] = {}
    found = models.Step.objects.filter(identity__in=identities).select_related("section__version__activity")
    for row in found.defer("section__version__source").order_by("section__version"):
        kept = rows.get(row.identity)
        if not kept or kept.section.version_id != kept.section.version.activity.published_id:
            rows[row.identity] = row
    return {key: Current(row, load(row.section.version_id).activity.steps[row.key]) for key, row in rows.items()}


def step_for(teacher: User, identity: UUID) -> Current:
    """A question in an activity that they may see, or that their students have answered."""
    found = current({identity}).get(identity)
    if not found or found.step.question is None:
        raise Http404
    visible = visible_to(teacher).filter(pk=found.version.activity_id)
    if not (visible.exists() or graded_for(teacher).filter(step__identity=identity).exists()):
        raise Http404
    return found
