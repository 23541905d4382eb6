"""All that the tutor knows of a learner. It reads what they were shown and their scores, and never an activity."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Q

from mastery.models import Evidence, Offering
from mastery.scoring import PASSING_SCORE
from people.models import User
from rooms.courses import guiding
from rooms.courses.guiding import Known
from rooms.courses.room import offering_of
from rooms.models import Answer, Message, Run

MOST_MESSAGES = 12


class Slip(NamedTuple):
    skill_id: int
    kind: str
    answer: str  # what they wrote, if it was to the question that is still open
    evidence_id: int


@dataclass(frozen=True)
class Situation:
    offering: Offering
    learner: User
    map: guiding.Map
    said: str
    earlier: list[Message]  # the conversation, oldest first
    question: str  # the one that is open in this room
    slips: list[Slip]  # for each skill whose latest answer missed, newest first

    @property
    def last_reply(self) -> dict[str, Any]:
        replies = [each for each in self.earlier if each.kind == Message.Kind.REPLY]
        return (replies[-1].tutoring or {}) if replies else {}

    @property
    def topic(self) -> Known | None:
        """The skill in hand: the open question's, the conversation's, or the one that they last got wrong."""
        run = self.map.practising
        wanted = [run and run.skill_id, self.last_reply.get("skill"), *(slip.skill_id for slip in self.slips)]
        known = {each.skill.pk: each for each in self.map.skills}
        return next((known[pk] for pk in wanted if pk in known), None)

    def slip_in(self, topic: Known | None) -> Slip | None:
        return next((each for each in self.slips if topic and each.skill_id == topic.skill.pk), None)


def kind_of_error(score: float, misconception: bool, sure: bool, level: str) -> str:
    if misconception:
        return "concept"
    if score > 0:
        return "detail"
    return "concept" if sure or level != "apply" else "procedure"


def before(reply: Message) -> Situation | None:
    """None if the message that asked for this reply has been withdrawn."""
    asked, offering = reply.replies_to, offering_of(reply.room)
    if reply.hidden or not (asked and asked.author and asked.text and offering) or asked.hidden:
        return None
    learner = asked.author
    course = guiding.map_of(offering, learner)
    # A reply may quote what it replies to, so it is withdrawn along with that.
    withdrawn = Q(hidden=True) | Q(text="") | Q(replies_to__hidden=True) | Q(replies_to__deleted=True)
    talk = reply.room.messages.filter(tutoring__isnull=False, seq__lt=asked.seq).exclude(withdrawn)
    earlier = list(talk.order_by("-seq")[:MOST_MESSAGES])[::-1]
    run = course.practising
    return Situation(offering, learner, course, asked.text, earlier, _question(run), _slips(offering, learner, run))


def _question(run: Run | None) -> str:
    shown = run and run.messages.filter(kind=Message.Kind.QUESTION, hidden=False).order_by("seq").last()
    return shown.text if shown else ""


def _slips(offering: Offering, learner: User, run: Run | None) -> list[Slip]:
    latest: dict[int, Evidence] = {}
    evidence = learner.evidence.filter(skill__course=offering.course_id, superseded=False)
    for piece in evidence.select_related("item").order_by("-at")[:200]:
        latest.setdefault(piece.skill_id, piece)
    given = Answer.objects.filter(pk__in=[piece.answer_id for piece in latest.values()], message__hidden=False)
    written = dict(given.filter(step=run.at_step_id).values_list("pk", "text")) if run else {}
    return [
        Slip(
            piece.skill_id,
            kind_of_error(piece.score, bool(piece.misconception), piece.sure, piece.item.level),
            written.get(piece.answer_id, ""),
            piece.pk,
        )
        for piece in latest.values()
        if piece.score < PASSING_SCORE
    ]
