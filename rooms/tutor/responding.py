"""One turn of the tutor: choose a tool, use it, and finish the reply. Chat's job runs it, and can stop it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from activities.llm import endpoints, stopping
from activities.llm.endpoints import Endpoint
from mastery.sources import storing
from rooms import posting
from rooms.access import Refused
from rooms.chat import replying, waiting
from rooms.database import in_database
from rooms.models import Message
from rooms.safety.concerns import concern_in
from rooms.tutor import access, aid, choosing, explaining, opening, situation, tools
from rooms.tutor.choosing import Choice
from rooms.tutor.situation import Situation
from rooms.writing import stream_to


def respond(reply: Message) -> None:
    task: Any = reply.task
    endpoint = endpoints.resolve("")
    with translation.override(task["language"]):
        now = _stored(_read, reply)
        choice = choosing.by_words(now.said) or choosing.for_the_answer(now)
        if choice is None or choice.teaches:
            with waiting.place_at(endpoint, reply.room):
                choice = choice or choosing.by_model(endpoint, now)
                if choice.teaches:
                    _explain(reply, endpoint, choice)
                    return
        _stored(_act, reply, choice)


def _stored(work: Callable[..., Any], *args: Any) -> Any:
    """The database's threads do not know the learner's language."""
    return in_database(translation.override(translation.get_language())(work), *args)


def _read(reply: Message) -> Situation:
    """Things as they are now, since the wait for a model can be long. Raises Stopped if no reply is due any more."""
    fresh = Message.objects.filter(pk=reply.pk, task__isnull=False).first()
    now = situation.before(fresh) if fresh else None
    if now is None or access.why_not(reply.room, now.learner):
        raise stopping.Stopped
    return now


@transaction.atomic
def _act(reply: Message, choice: Choice) -> None:
    """With the room locked, so that a reply that was stopped starts no quiz."""
    posting.take_places(reply.room_id, 0)
    now = _read(reply)
    skill = now.last_reply.get("skill")
    if choice.tool == choosing.MAP:
        text = tools.read_map(now)
    elif choice.tool == choosing.DECLINE:
        text = _to_a_worry(now) or tools.decline()
    elif choice.tool == choosing.NEXT:
        text, skill = tools.suggest(now)
    else:
        try:
            text, skill = tools.start_quiz(now, choosing.skill_named(now, choice))
        except Refused as refusal:
            text = str(refusal)
    _finish(reply, text, {"tool": choice.tool, "skill": skill})


def _explain(reply: Message, endpoint: Endpoint, choice: Choice) -> None:
    now = _stored(_read, reply)
    documents = in_database(lambda: storing.teaching_material(now.offering.course))
    topic = (choice.tool == choosing.SEARCH and choosing.skill_named(now, choice)) or now.topic
    cited = explaining.passages(documents, now, choice, topic, endpoint.builtin)
    run = now.map.practising
    notes = {"tool": choice.tool, "skill": topic.skill.pk if topic else None}
    if not cited:
        _stored(_finish, reply, _to_a_worry(now) or _nothing_found(now, choice), notes)
        return
    if slip := opening.unmentioned(now, topic):
        notes["slip"] = slip.evidence_id
    in_database(_begin, reply, notes | {"cited": cited, "run": run.pk if run else None})
    text = explaining.write(endpoint, now, topic, cited, stream_to(reply, partial(replying.keep_draft, reply)))
    in_database(_end, reply, text)


def _to_a_worry(now: Situation) -> str:
    if not concern_in(now.said):
        return ""
    return _("That matters more than this course. Please talk to a teacher or another adult you trust.")


def _nothing_found(now: Situation, choice: Choice) -> str:
    if choice.tool == choosing.CARRY_ON and not now.topic:
        return _("Which part of the course would you like to look at?")
    return _("I could not find that in this course’s sources, so I will not guess. Try asking in other words.")


@transaction.atomic
def _begin(reply: Message, notes: dict[str, Any]) -> None:
    """Before the first word, so that a reply that is stopped halfway still has its citations and counts as help."""
    if not Message.objects.filter(pk=reply.pk, task__isnull=False).update(tutoring=notes):
        raise stopping.Stopped
    aid.record(reply)


@transaction.atomic
def _end(reply: Message, text: str) -> None:
    if text:
        aid.record(reply)  # A new question may have been put while it was being written.
    replying.finish(reply, text, "" if text else Message.Outcome.FAILED)


@transaction.atomic
def _finish(reply: Message, text: str, notes: dict[str, Any]) -> None:
    Message.objects.filter(pk=reply.pk, task__isnull=False).update(tutoring=notes, label="")
    replying.finish(reply, text)
