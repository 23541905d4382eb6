"""What a browser is told about messages and runs. Nothing else about an activity reaches a student."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import QuerySet, prefetch_related_objects
from django.http import Http404
from django.template.loader import render_to_string
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from activities import engine
from activities.rendering import render
from activities.versions import load
from mastery.scoring import PASSING_SCORE
from rooms import notices
from rooms.access import Seat
from rooms.chat import partners
from rooms.code import showing
from rooms.models import Answer, Message, Picture, Room, Run
from rooms.prepared import Prepared
from rooms.templatetags.choices import code_spans

PAGE = 100  # Messages sent at once.


def verdict(answer: Answer) -> tuple[str, str] | None:
    if answer.score is None:
        return None
    if answer.score >= PASSING_SCORE:
        return "right", _("Right")
    return ("partly", _("Partly right")) if answer.score > 0 else ("wrong", _("Not quite"))


@lru_cache(maxsize=1024)
def _framed(language: str, kind: str, label: str, html: str, pending: bool) -> str:
    """A whole class is shown the same blocks and questions, so each is framed once in each language."""
    return render_to_string("rooms/message.html", {"kind": kind, "label": label, "html": html, "pending": pending})


def show_message(message: Message, teacher: bool = False) -> dict[str, Any]:
    if message.hidden and not teacher:
        pending, html = False, _framed(get_language(), Message.Kind.NOTICE, "", notices.html(notices.HIDDEN), False)
    elif answer := message.answer:
        pending = answer.status == Answer.Status.WAITING
        context = {"answer": answer, "author": str(answer.author_id), "verdict": verdict(answer), "teacher": teacher}
        # A teacher's decision amends the message, so an ordinary turn need not look for one.
        context["decided"] = message.amendment and getattr(answer, "confirmation", None)
        context["with_code"] = "```" in answer.sent and not answer.is_program and render(answer.sent)
        html = render_to_string("rooms/answer.html", context | {"notice": notices.about_answer(answer.notice)})
    elif message.kind == Message.Kind.CODE:
        pending, html = showing.show(message)
    elif message.kind in (Message.Kind.CHAT, Message.Kind.REPLY):
        pending = message.task is not None
        asker = message.replies_to.author_id if pending and message.replies_to else None
        html = render_to_string("chat/message.html", {"message": message, "pending": pending, "asker": asker})
    else:
        pending = message.task is not None
        ours = message.kind == Message.Kind.NOTICE and message.text in notices.IN_ROOMS
        body = notices.html(message.text) if ours else message.html
        html = _framed(get_language(), message.kind, message.label, body, pending)
    if message.hidden and teacher:
        html = (render_to_string("safety/hidden.html") + "</article>").join(html.rsplit("</article>", 1))
    return {"seq": message.seq, "kind": message.kind, "pending": pending, "html": html, "amendment": message.amendment}


def for_teachers(messages: Sequence[Message]) -> dict[str, Any]:
    return {"type": "update", "messages": [show_message(message, teacher=True) for message in messages]}


def hide_message(message: Message) -> dict[str, Any]:
    """Stands for somebody else's message, so that the numbers have no gap."""
    return {"seq": message.seq, "kind": "hidden", "pending": False, "html": "", "amendment": message.amendment}


def show_seat(seat: Seat) -> dict[str, Any]:
    """What this person may do just now. A reason stands for "no"."""
    return {
        "teaches": seat.teaches,
        "steers": seat.steers,
        "no_answering": seat.why_no_answering(),
        "no_chatting": seat.why_no_chatting(),
        "models": partners.offered(seat),
    }


@lru_cache(maxsize=16)
def _asking(version_id: int, state_json: str) -> tuple[engine.State, engine.Prompt | None]:
    """A run is shown in each language in turn."""
    state = engine.State.from_json(json.loads(state_json))
    return state, engine.prompt(load(version_id).activity, state)


def show_run(run: Run) -> dict[str, Any]:
    state, prompt = _asking(run.version_id, run.state_json)
    shown: dict[str, Any] = {
        "id": run.pk,
        "revision": run.revision,
        "asked_at": run.asked_at,
        "status": run.status,
        "ended": run.status != Run.Status.PLAYING,
        "step": state.step,
        "language": state.language,
        "board": run.board_id and Picture(pk=run.board_id, room_id=run.room_id).get_absolute_url(),
    }
    if prompt:
        left = prompt.attempts_left
        shown |= {
            "choices": prompt.choices,
            "choices_html": [code_spans(label) for label in prompt.choices],
            "select_all": prompt.select_all,
            "section": prompt.section_title,
            "progress": prompt.progress,
            "attempts_left": left,
            "attempts": "" if left is None else ngettext("%d attempt left", "%d attempts left", left) % left,
        }
        if code := load(run.version_id).activity.steps[prompt.question.step].code:
            asking = {"visit": state.visit, "asked_at": run.asked_at}
            shown["code"] = {"language": code.language, "starter": code.starter, **asking}
    if run.purpose:
        shown |= _show_sitting(run)
    return shown


def _show_sitting(run: Run) -> dict[str, Any]:
    """A sitting has no fixed length, and the page has an ending for each way that it can go."""
    doing = _("Testing out: %s") if run.purpose == Run.Purpose.PROBE else _("Practising: %s")
    ending = "mastered" if run.ending in ("mastered", "tested") else "rested"
    if run.purpose == Run.Purpose.PROBE and run.ending in ("", "left", "undecided"):
        ending = "unfinished"
    return {"section": doing % run.skill, "progress": None, "ending": ending}


def update(messages: Sequence[Message], run: Run | None = None, seat: Seat | None = None) -> dict[str, Any]:
    """With no seat, the caller sends it only to people who may see every one of the messages."""
    payload: dict[str, Any] = {
        "type": "update",
        "messages": [
            hide_message(message)
            if seat and not seat.sees(message.audience_id)
            else show_message(message, teacher=bool(seat and seat.teaches))
            for message in messages
        ],
        "answers": {str(message.answer.key): message.answer.status for message in messages if message.answer},
    }
    # Between the items of a sitting the next run follows at once, so the page is not told of an ending.
    if run and not (run.purpose and run.status == Run.Status.COMPLETED and not run.ending):
        payload["run"] = show_run(run)
    return payload


def opening_place(room: Room) -> int:
    """A room opens on its latest run or sitting, or on the last page of that."""
    if room.course_id:
        began = room.runs.order_by("-pk").values_list("sitting", flat=True).first()
        return max((began or 1) - 1, room.last_seq - PAGE)
    if not room.assignment_id:
        return max(0, room.last_seq - PAGE)
    return max((_first_of_latest_run.first(room.pk) or 1) - 1, room.last_seq - PAGE)


@Prepared
def _latest_run(room_id: UUID) -> QuerySet[Run]:
    return Run.objects.filter(room=room_id).order_by("-pk")[:1]


@Prepared
def _first_of_latest_run(room_id: UUID) -> QuerySet[Message, int]:
    messages = Message.objects.filter(run=_latest_run.build(room_id).values("pk"))
    return messages.order_by("seq").values_list("seq", flat=True)[:1]


def _messages(room_id: UUID) -> QuerySet[Message]:
    with_them = ("answer__author", "answer__confirmation", "author", "replies_to", "code_run")
    return Message.objects.filter(room=room_id).select_related(*with_them).order_by("seq")


_page_after = Prepared(lambda room_id, seq: _messages(room_id).filter(seq__gt=seq)[: PAGE + 1])
_amendments = Prepared(lambda room_id: Room.objects.filter(pk=room_id).values_list("amendments", flat=True))


def catch_up(seat: Seat, after: int, amendment: int | None = None) -> dict[str, Any]:
    """The next page of messages, and on the last page the run and any earlier ones changed since `amendment`."""
    # The run is read first, so that it is never ahead of the question on the screen.
    run, amendments = _latest_run.first(seat.room.pk), _amendments.first(seat.room.pk)
    if amendments is None:
        raise Http404  # The room has just been deleted.
    found = _page_after(seat.room.pk, after)
    more = len(found) > PAGE
    if not more and amendment is not None and amendment < amendments:
        found += _messages(seat.room.pk).filter(seq__lte=after, amendment__gt=amendment)
    prefetch_related_objects([each for each in found if each.kind == Message.Kind.CODE], "code_run__artifacts")
    if more:
        return update(found[:PAGE], None, seat) | {"more": True}
    return update(found, run, seat) | {"amendment": amendments, "seat": show_seat(seat)}
