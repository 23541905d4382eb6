"""A program's run, from asking to its end."""

import re
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from activities.rendering import render
from codeexec.languages import canonical
from codeexec.programs import Program
from rooms import posting
from rooms.access import Refused, Seat
from rooms.code import quota
from rooms.models import Artifact, CodeRun, Message
from rooms.queues import RUN_CODE, lane_of
from rooms.runs import is_led
from rooms.safety.watching import look_over

LONGEST_PROGRAM = 100_000
LONGEST_INPUT = 20_000


def storable(text: str) -> str:
    """Databases cannot hold NUL or half of a surrogate pair."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def fenced(text: str, label: str) -> str:
    """Markdown that the text cannot break out of."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{label}\n{text.rstrip()}\n{fence}"


def draft(language: str, code: str, stdin: str = "", **options: Any) -> CodeRun:
    if not code.strip():
        raise Refused(_("There is no code to run."))
    if len(code) > LONGEST_PROGRAM:
        raise Refused(_("That program is too long. The most is %d characters.") % LONGEST_PROGRAM)
    if len(stdin) > LONGEST_INPUT:
        raise Refused(_("That input is too long. The most is %d characters.") % LONGEST_INPUT)
    if not (name := canonical(language)):
        raise Refused(_("“%s” is not a language that can run here.") % storable(language[:30]))
    return CodeRun(language=name, code=storable(code), stdin=storable(stdin), **options)


def program(run: CodeRun) -> Program:
    return Program(run.language, run.code, run.stdin, run.env, run.ttl, run.network, run.wants_artifacts)


@transaction.atomic
def start(seat: Seat, run: CodeRun, shown: bool = True, key: UUID | None = None, source: int | None = None) -> None:
    """`source` is the message that the code came from. Sending the same key again changes nothing."""
    posting.take_places(seat.room.pk, 0)
    if key and seat.room.messages.filter(author=seat.user, key=key).exists():
        return
    if reason := seat.why_no_running():
        raise Refused(reason)
    quota.check(seat.user)
    run.room, run.author = seat.room, seat.user
    if shown:
        text = fenced(run.code, run.language)
        message = Message(kind=Message.Kind.CODE, author=seat.user, key=key, text=text, html=render(text))
        if run.stdin:
            message.text += "\n\n" + fenced(run.stdin, "text")  # For search, reports and looking over.
        message.audience = seat.user if _is_private(seat, source) else None
        posting.say(seat.room.pk, message)
        run.message = message
        look_over(message)
    run.save()
    RUN_CODE.ring_on_commit(run.pk, lane_of(seat.room))


def _is_private(seat: Seat, source: int | None) -> bool:
    if is_led(seat.room) or seat.room.memberships.filter(user=seat.user, muted=True).exists():
        return True
    return seat.room.messages.filter(Q(audience__isnull=False) | Q(hidden=True), seq=source or 0).exists()


def seen_at(seat: Seat, seq: int) -> CodeRun:
    return get_object_or_404(seat.code_runs(), message__seq=seq)


def cancel(run: CodeRun) -> None:
    """It ends at once. The worker sees that, and stops the program."""
    finish(run, status=CodeRun.Status.CANCELLED)


@transaction.atomic
def finish(run: CodeRun, kept: Sequence[Artifact] = (), **result: Any) -> bool:
    """Whoever finishes it first has the last word."""
    if not CodeRun.objects.filter(pk=run.pk, status__in=CodeRun.UNFINISHED).update(
        env={}, files_kept=len(kept), **result
    ):
        return False
    run.artifacts.exclude(pk__in=[artifact.pk for artifact in kept]).delete()  # Left by a worker that died.
    for message in Message.objects.filter(code_run=run).select_related("author", "code_run"):
        posting.announce(message.room_id, [message])
    return True
