"""Confirmed answers as examples. They follow a step from version to version, and stay with their teachers."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from activities import grading, models
from activities.engine.requests import Question
from activities.format.definitions import Step
from people import audit
from people.models import User
from rooms.access import rooms_taught_by
from rooms.models import Answer, Confirmation, Room
from rooms.prepared import Prepared
from rooms.review import asking

MOST = 500  # The latest, for one turn.


def for_turn(answer: Answer, step_id: int, step: Step, question: Question) -> list[grading.Example]:
    """Also keeps the question, where it could not be rebuilt when the answer is reviewed."""
    circumstances = asking.circumstances(answer.run.version_id, step, question)
    if circumstances or asking.varies(step):
        asking.remember(answer, question)
    return usable(answer.run.room_id, step_id, step, circumstances)


def usable(room_id: UUID, step_id: int, step: Step, circumstances: str) -> list[grading.Example]:
    """Oldest first. One that was carried on to new wording still holds for the version in which it was given."""
    asked = (step_id, asking.wording(step), circumstances)
    if not _any_for(*asked):
        return []
    found = _all_for(*asked).filter(_shared_with(Room.objects.select_related("assignment").get(pk=room_id)))
    latest = found.order_by("-created").values_list("answer__text", "bucket")[:MOST]
    return [grading.Example(text, bucket) for text, bucket in reversed(latest)]


def _all_for(step_id: int, wording: str, circumstances: str) -> QuerySet[Confirmation]:
    return Confirmation.objects.filter(
        Q(wording=wording) | Q(answer__step=step_id),
        identity__in=models.Step.objects.filter(pk=step_id).values("identity"),
        circumstances=circumstances,
        is_example=True,
    )


_any_for = Prepared(lambda *asked: _all_for(*asked).order_by().values_list("pk")[:1])


def _shared_with(room: Room) -> Q:
    """True of examples from this room's assignment, or from rooms that every one of its teachers answers for.

    It goes by where an answer was given, not by who confirmed it: an administrator may decide in any class.
    """
    at, terms = "answer__run__room", room.assignment or room
    shared = Q(**{f"{at}__assignment": room.assignment_id} if room.assignment_id else {at: room.pk})
    if terms.school_class_id:
        teachers = list(User.objects.filter(classes_taught=terms.school_class_id).values_list("pk", flat=True))
    else:
        teachers = [terms.teacher_id] if terms.teacher_id else []
    theirs = Q()
    for teacher in teachers:
        theirs &= Q(**{f"{at}__in": _answered_for(teacher)})
    return shared | theirs


def _answered_for(teacher_id: int) -> QuerySet[Room]:
    def taught(path: str) -> Q:
        no_class = Q(**{f"{path}school_class": None, f"{path}teacher": teacher_id})
        return no_class | Q(**{f"{path}school_class__teachers": teacher_id})

    return Room.objects.filter(Q(assignment=None) & taught("") | taught("assignment__"))


def confirmed(teacher: User, identity: UUID) -> QuerySet[Confirmation]:
    """The step's examples in their rooms, with those that are held back."""
    return Confirmation.objects.filter(
        identity=identity, is_example=True, answer__run__room__in=rooms_taught_by(teacher)
    )


def held_back(teacher: User, identity: UUID, step: Step) -> QuerySet[Confirmation]:
    """Those confirmed under other wording than `step` has."""
    return confirmed(teacher, identity).exclude(wording=asking.wording(step))


@transaction.atomic
def reconsider(teacher: User, identity: UUID, step: Step, shown: list[int], holding: list[int]) -> int:
    """Of the held-back examples shown, use again those that still hold, and retire the rest. No grade changes."""
    asked = held_back(teacher, identity, step).filter(pk__in=shown)
    kept = asked.filter(pk__in=holding, bucket__in=step.buckets).update(wording=asking.wording(step))
    dropped = asked.update(is_example=False)
    if kept or dropped:
        audit.record(teacher, gettext_noop("Checked a step's examples"), detail=f"{step.title}: +{kept} -{dropped}")
    return kept
