"""Asking a model about a program that failed. Other students cannot see the help, so it aids the asker alone."""

from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext as _

from activities.llm.prompts import shorten
from rooms.access import Refused, Seat
from rooms.chat import partners, saying
from rooms.code.runs import fenced
from rooms.models import Aid, CodeRun, Run

LONGEST_CODE, LONGEST_TEXT = 8000, 1500


@transaction.atomic
def ask(seat: Seat, key: UUID, failed: CodeRun, fix: bool) -> None:
    if not failed.went_wrong:
        raise Refused(_("That program did not fail."))
    if not (model := next(iter(partners.everyone()), "")):
        raise Refused(_("The model is not running just now."))
    question = _("Suggest a fix for this program.") if fix else _("Explain why this program failed, without fixing it.")
    saying.send(seat, key, question, model, about=f"{question}\n\n{_described(failed)}")
    playing = seat.room.runs.filter(status=Run.Status.PLAYING).first()
    reply = seat.room.messages.filter(replies_to__author=seat.user, replies_to__key=key).first()
    if playing and reply:
        Aid.objects.get_or_create(reply=reply, defaults={"run": playing, "visit": playing.state.visit})


def last_aided_visit(student_id: int) -> Subquery:
    """For annotating runs. A reply that ended without a word was no help."""
    given = Aid.objects.filter(run=OuterRef("pk"), reply__audience=student_id)
    return Subquery(given.exclude(reply__task__isnull=True, reply__text="").order_by("-visit").values("visit")[:1])


def _described(run: CodeRun) -> str:
    parts = {"input": run.stdin, "output": run.stdout, "errors": f"{run.stderr}\n{run.error}".strip()}
    blocks = [fenced(shorten(text, LONGEST_TEXT), label) for label, text in parts.items() if text]
    ending = [] if run.exit_code is None else [_("Exit code %d") % run.exit_code]
    return "\n\n".join([fenced(shorten(run.code, LONGEST_CODE), run.language), *blocks, *ending])
