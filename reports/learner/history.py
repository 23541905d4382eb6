"""The answers behind a learner's state in one skill, and what each did."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils.safestring import mark_safe

from mastery import rule
from mastery.models import Evidence, Offering, Skill
from mastery.scoring import PASSING_SCORE
from people.models import User
from reports.learner.wording import effect
from rooms.access import rooms_seen_by, rooms_taught_by
from rooms.models import Answer, Message

MOST_WAITING = 20


class Said(NamedTuple):
    answer: Answer
    question: str  # as it was put to them, since the activity's own text may hold more than they were shown
    hidden: bool


class Entry(NamedTuple):
    evidence: Evidence
    after: rule.Standing
    effect: str
    said: Said | None = None

    @property
    def passed(self) -> bool:
        return self.evidence.score >= PASSING_SCORE

    @property
    def percent(self) -> int:
        return round(100 * self.after.estimate)


def entries(learner: User, skill: Skill, declared: str) -> list[Entry]:
    """Newest first, and as yet without their words."""
    stored = list(skill.evidence.filter(learner=learner, superseded=False).order_by("at", "answer_id"))
    pieces = [
        rule.Evidence(str(each.item_id), **{name: getattr(each, name) for name in rule.Evidence._fields[1:]})
        for each in stored
    ]
    trace = rule.trace(pieces, declared)
    return [
        Entry(each, after, effect(before, after, each.score >= PASSING_SCORE, each.aided))
        for each, before, after in zip(stored, [rule.fold([], declared), *trace], trace, strict=False)
    ][::-1]


def with_words(shown: Sequence[Entry], learner: User, reader: User) -> list[Entry]:
    answers = _readable(learner, reader).filter(pk__in=[entry.evidence.answer_id for entry in shown])
    said = {each.answer.pk: each for each in _said(answers, reader)}
    return [entry._replace(said=said.get(entry.evidence.answer_id)) for entry in shown]


def waiting(learner: User, skill: Skill, reader: User) -> list[Said]:
    """Answers whose grade a teacher has still to check, newest first. They are not evidence yet."""
    classes = Offering.objects.filter(course=skill.course_id).values("school_class")
    answers = _readable(learner, reader).filter(
        Q(run__room__assignment__school_class__in=classes) | Q(run__room__course=skill.course_id),
        provisional=True,
        step__identity__in=skill.items.values("identity"),
    )
    return _said(answers, reader, MOST_WAITING)


def _readable(learner: User, reader: User) -> QuerySet[Answer]:
    rooms = rooms_seen_by(reader) if reader == learner else rooms_taught_by(reader)
    return Answer.objects.filter(author=learner, run__room__in=rooms)


def _said(answers: QuerySet[Answer], reader: User, most: int | None = None) -> list[Said]:
    asked = Message.objects.filter(
        room=OuterRef("run__room"), seq__lt=OuterRef("message__seq"), kind=Message.Kind.QUESTION, hidden=False
    )
    found = answers.select_related("run", "message").defer("run__state_json").order_by("-pk")
    said = []
    for answer in found.annotate(asked=Subquery(asked.order_by("-seq").values("html")[:1]))[:most]:
        # A message refers to its pictures from the room's own address.
        media = f'="{reverse("room", args=[answer.run.room_id])}media/'
        question = mark_safe((answer.asked or "").replace('="media/', media))
        hidden = hasattr(answer, "message") and answer.message.hidden
        said.append(Said(answer, question, hidden and not reader.teaches))
    return said
