"""Assessments of a run against its rubric: one for each learner, seen by them and their teachers."""

import re

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from people.models import User
from rooms.access import Refused, Seat
from rooms.models import Answer, Message, Run
from rooms.posting import announce, post, take_places
from rooms.prepared import Prepared


def _place_for(learner: User) -> Message:
    return Message(kind=Message.Kind.ASSESSMENT, label=str(learner), audience=learner, task={"do": "assess"})


def _counts(answer: Answer) -> bool:
    """In a led room an answer counts even if the teacher moves on while it is being graded."""
    return answer.status == Answer.Status.DONE or (answer.status == Answer.Status.WAITING and bool(answer.asked_in))


def for_everyone(run: Run, last: Answer | None) -> list[Message]:
    """A place for the assessment of each learner who gave an answer that counted."""
    authors = {
        answer.author_id for answer in run.answers.only("run", "author", "status", "asked_in") if _counts(answer)
    }
    if last:
        authors.add(last.author_id)
    return [_place_for(learner) for learner in User.objects.filter(pk__in=authors).order_by("pk")]


@transaction.atomic
def request(seat: Seat) -> None:
    seq = take_places(seat.room.pk, 1)
    run = seat.room.runs.order_by("pk").last()
    if run is None:
        raise Refused(_("No activity has been started in this room."))
    if run.purpose:
        raise Refused(_("Your map of the course shows how you are doing."))
    answered = run.messages.filter(answer__author=seat.user, answer__status=Answer.Status.DONE).order_by("seq").last()
    if not answered:
        raise Refused(_("Answer a question first, so that there is something to look at."))
    if run.messages.filter(kind=Message.Kind.ASSESSMENT, audience=seat.user, seq__gt=answered.seq).exists():
        raise Refused(_("Nothing has changed since you last asked."))
    message = _place_for(seat.user)
    announce(seat.room.pk, [message])
    post(seat.room.pk, seq, [message], run)


@Prepared
def _seen_before(run_id: int, learner_id: int, seq: int) -> QuerySet[Message]:
    seen = Q(audience=None) | Q(audience=learner_id, kind__in=[Message.Kind.ANSWER, Message.Kind.FEEDBACK])
    earlier = Message.objects.filter(seen, run=run_id, seq__lt=seq, hidden=False).select_related("answer")
    return earlier.only("text", "answer__author", "answer__status", "answer__asked_in", "answer__text").order_by("seq")


def transcript(place: Message) -> tuple[list[tuple[str, str]], str]:
    """The run up to this assessment as (speaker, text), and the learner's label. No name is in either."""
    assert place.run is not None
    messages = _seen_before(place.run_id, place.audience_id, place.seq)
    members = User.objects.filter(memberships__room=place.room_id).order_by("memberships__pk")
    labels = {member: f"Student {number}" for number, member in enumerate(members, 1)}
    # A name is in the activity's own text only where a template put it, perhaps with Markdown escapes.
    named = labels if "username" in place.run.version.source else {}
    names = [
        (re.compile(r"(?<!\w)\\?" + r"\\?".join(map(re.escape, str(who))) + r"(?!\w)"), named[who]) for who in named
    ]
    lines = []
    for message in messages:
        if message.answer and _counts(message.answer):
            lines.append((labels[User(pk=message.answer.author_id)], message.answer.text))
        elif text := message.text:
            for name, label in names:
                text = name.sub(label, text)
            lines.append(("Activity", text))
    return lines, labels[User(pk=place.audience_id)]
