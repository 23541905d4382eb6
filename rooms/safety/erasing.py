"""Erasing one student. Their own rooms go whole; in a shared room each message of theirs leaves an empty place."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_noop

from activities.models import Translation
from activities.rendering import render
from people import audit
from people.models import User
from people.signals import access_changed
from rooms import events, posting
from rooms.alone import deleting
from rooms.courses import moving
from rooms.models import Answer, AskedQuestion, ChatPicture, Flag, Grade, Message, Room
from rooms.safety.holdings import held, reaches_all, rooms_of
from rooms.safety.traces import Traces

Kind = Message.Kind
BY_ACTIVITY = (Kind.CONTENT, Kind.QUESTION, Kind.HINT, Kind.NOTICE)
STATE_WITH_WORDS = ("metadata", "carried", "typed", "username")
EMPTY = {"author": None, "audience": None, "answer": None, "task": None, "label": "", "text": "", "html": ""}


@transaction.atomic
def erase(actor: User, student: User) -> None:
    audit.record(actor, gettext_noop("Erased a student's data"), detail=f"#{student.pk}")
    remove(actor, student)


def remove(actor: User, student: User) -> None:
    """All of theirs that the actor reaches. Call it in a transaction."""
    whole = reaches_all(actor, student)
    for goal in student.goals.all() if whole else ():
        deleting.delete(goal, keep_flags=False)
    own, shared = rooms_of(actor, student)
    states = list(moving.states_reached_by(actor, student))
    for room in shared:
        _erase_from(room, student)
    for room in own:
        remove_room(room)
    for holding, rows in held(actor, student):
        if holding.unlink:
            rows.update(**{holding.field: None})
        else:
            rows.delete()
    moving.after_erasing(student, states)
    access_changed.send(User, user_id=student.pk)
    if whole:
        LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=student.pk).delete()
        student.delete()


def remove_room(room: Room) -> None:
    _forget_translations(room.messages.filter(kind__in=BY_ACTIVITY))
    events.recheck(events.group(room.pk))
    room.delete()


def _forget_translations(messages: QuerySet[Message]) -> None:
    """A translated template may hold what they typed. The rest are made again when they are needed."""
    Translation.objects.filter(text__in=messages.values("text")).delete()


def _erase_from(room: Room, student: User) -> None:
    posting.take_places(room.pk, 0)
    answers = Answer.objects.filter(run__room=room)
    flags = Flag.objects.filter(message__room=room)
    words = [
        *answers.filter(author=student).values_list("text", flat=True),
        *room.messages.filter(author=student).values_list("text", flat=True),
        *flags.filter(message__author=student).values_list("text", flat=True),
    ]
    classmates = room.memberships.exclude(user=student).values_list("user__name", flat=True)
    sources = room.runs.values_list("version__source", flat=True).distinct()
    traces = Traces([str(student), student.email], words, "\n".join([*classmates, *sources]))

    theirs = room.messages.filter(Q(author=student) | Q(audience=student) | Q(pk__in=_replies_to(room, student)))
    flags.filter(message__in=theirs).delete()
    ChatPicture.objects.filter(message__in=theirs).delete()
    for message in theirs:
        posting.amend(message, kind=Kind.NOTICE, hidden=False, has_picture=False, **EMPTY)
    moving.keep_aid(answers.exclude(author=student))
    answers.filter(author=student).delete()

    _rewrite(answers, traces.without_name, "text", "added")
    _rewrite(answers, traces.without_any, "fault", "notice", "tests")
    _rewrite(room.code_runs.all(), traces.without_quotations, "code", "stdin", "stdout", "stderr")
    _rewrite(flags, traces.without_quotations, "text")
    _rewrite(Grade.objects.filter(answer__run__room=room), traces.without_any, "rendered_input")
    _rewrite(AskedQuestion.objects.filter(answer__run__room=room), traces.without_any, "question")
    _rewrite(Room.objects.filter(pk=room.pk), traces.without_any, "title")
    for message in room.messages.all():
        _clean_message(message, traces)
    _rewrite(answers, partial(_clean_state, traces), "asked_in")
    for run in room.runs.all():
        if (cleaned := _clean_state(traces, run.state_json)) != run.state_json:
            # A new revision, so that a turn now being worked out cannot put the old state back.
            room.runs.filter(pk=run.pk).update(state_json=cleaned, revision=F("revision") + 1)


def _clean_state(traces: Traces, stored: str) -> str:
    state = json.loads(stored)
    theirs = {name: traces.without_any(state[name], keys=True) for name in STATE_WITH_WORDS if name in state}
    return json.dumps(state | theirs)


def _replies_to(room: Room, student: User) -> list[int]:
    """A model may retell their words in its own, so what it wrote in reply goes too."""
    found = list(room.messages.filter(replies_to__author=student).values_list("pk", flat=True))
    # A turn stores its feedback, then its grade. Answers can be in another order, since several may be waiting.
    grades = Grade.objects.filter(answer__run__room=room).order_by("created")
    graded = list(grades.values_list("created", "answer__author"))
    for pk, created in room.messages.filter(kind=Kind.FEEDBACK, audience=None).values_list("pk", "created"):
        if next((author for at, author in graded if at >= created), None) == student.pk:
            found.append(pk)
    return found


def _rewrite(rows: QuerySet[Any], clean: Callable[[str], str], *fields: str) -> None:
    for field in fields:
        for pk, text in list(rows.exclude(**{field: ""}).values_list("pk", field)):
            if (cleaned := clean(text)) != text:
                rows.filter(pk=pk).update(**{field: cleaned})


def _clean_message(message: Message, traces: Traces) -> None:
    clean = traces.without_quotations if message.author_id else traces.without_any
    task = message.task and traces.without_any(message.task) | {"do": message.task["do"]}
    cleaned = {"text": clean(message.text), "label": clean(message.label), "task": task}
    changes = {field: value for field, value in cleaned.items() if value != getattr(message, field)}
    if "text" in changes:
        _forget_translations(Message.objects.filter(pk=message.pk))
        changes["html"] = message.html and render(changes["text"], by_model=message.kind not in BY_ACTIVITY)
    if changes:
        posting.amend(message, **changes)
