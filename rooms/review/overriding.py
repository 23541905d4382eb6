"""Changing a grade after the turn. The score follows, and the run stays where it is."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mastery.scoring import PASSING_SCORE, bucket_score
from people import audit
from people.models import User
from rooms import notices, posting
from rooms.access import Refused
from rooms.courses.following import Marking
from rooms.models import Answer, Confirmation, Grade, Message
from rooms.review import asking, sampling

BY_TEACHER = "teacher"
HOW = ("bucket", "probabilities", "stage", "model", "prompt_version")  # What a grade says of itself.


def locked(answer: Answer) -> Answer:
    """The answer as it now is, with its room locked until the transaction ends."""
    posting.take_places(answer.run.room_id, 0)
    related = ("run__room__assignment", "step", "author", "message", "asked_question", "confirmation")
    return Answer.objects.select_related(*related).get(pk=answer.pk)


@transaction.atomic
def decide(teacher: User, answer: Answer, bucket: str) -> None:
    """Confirm the bucket that the answer has, or override it."""
    answer = locked(answer)
    assert answer.step is not None, "only a graded answer is decided"
    step, question = asking.question_of(answer)
    was, changed = answer.bucket, bucket != answer.bucket
    if changed and bucket not in step.buckets:
        raise Refused(_("That step has no such bucket."))
    confirmation = getattr(answer, "confirmation", None)
    if confirmation and not changed and not answer.appealed:
        return
    confirmation = confirmation or Confirmation(
        answer=answer,
        identity=answer.step.identity,
        circumstances=asking.circumstances(answer.run.version_id, step, question),
        sampled=sampling.drawn(Answer.objects.filter(pk=answer.pk)).exists(),
        was_bucket=was,
        was_score=answer.activity_score,
        was_provisional=answer.provisional,
        was_appealed=answer.appealed,
    )
    appealed = answer.appealed is not None
    confirmation.teacher, confirmation.bucket, confirmation.created = teacher, bucket, timezone.now()
    confirmation.wording, confirmation.is_example = asking.wording(step), not answer.is_program
    confirmation.save()
    score = confirmation.was_score if bucket == confirmation.was_bucket else bucket_score(step, bucket)
    replace_grade(answer, {"bucket": bucket, "stage": BY_TEACHER}, score=score, provisional=False, appealed=None)
    if changed or appealed:
        confirmation.note = tell(answer, new_mark(answer.score) if changed else notices.MARK_STANDS)
        confirmation.save(update_fields=["note"])
    record(teacher, gettext_noop("Changed a grade") if changed else gettext_noop("Confirmed a grade"), answer, was)


@transaction.atomic
def undo(teacher: User, answer: Answer) -> None:
    """Put the answer back as it was before any teacher decided it."""
    answer = locked(answer)
    if not (confirmation := getattr(answer, "confirmation", None)):
        return
    was = answer.bucket
    earlier = answer.grades.exclude(stage=BY_TEACHER).order_by("pk").values(*HOW, "provisional").last()
    Confirmation.objects.filter(pk=confirmation.pk).delete()
    replace_grade(
        answer,
        earlier or {"bucket": confirmation.was_bucket},
        score=confirmation.was_score,
        provisional=confirmation.was_provisional,
        appealed=confirmation.was_appealed,
    )
    if confirmation.note:
        posting.amend(confirmation.note, text=notices.MARK_PUT_BACK)
    record(teacher, gettext_noop("Undid a decision on a grade"), answer, was)


def replace_grade(answer: Answer, grade: Mapping[str, Any], score: float | None, **changes: object) -> None:
    """In the caller's transaction, on a `locked` answer. `score` is the activity's, which a course may replace."""
    assert answer.step_id is not None, "only a graded answer has a grade to replace"
    marking, before = Marking(answer, answer.step_id, correction=True), (answer.score, answer.provisional)
    new = Grade.objects.create(answer=answer, **grade)
    if previous := answer.grades.exclude(pk=new.pk).order_by("pk").last():
        Grade.objects.filter(pk=previous.pk).update(superseded_by=new)
    changes |= {"bucket": new.bucket, **marking.scores(new.bucket, score)}
    Answer.objects.filter(pk=answer.pk).update(**changes)
    for field, value in changes.items():
        setattr(answer, field, value)
    marking.corrected(score_changed=before != (answer.score, answer.provisional))
    posting.amend(Message.objects.get(answer=answer))


def new_mark(score: float | None) -> str:
    if score is None:
        return notices.NOW_UNMARKED
    if score >= PASSING_SCORE:
        return notices.NOW_RIGHT
    return notices.NOW_PARTLY_RIGHT if score > 0 else notices.NOW_WRONG


def tell(answer: Answer, notice: str) -> Message:
    """Only its author and their teachers see the note, which quotes the answer."""
    note = Message(kind=Message.Kind.NOTICE, run_id=answer.run_id, audience_id=answer.author_id, text=notice)
    note.label = Truncator(" ".join(answer.text.split())).chars(80)
    posting.say(answer.run.room_id, note)
    return note


def record(teacher: User, action: str, answer: Answer, was: str) -> None:
    room = answer.run.room
    class_id = (room.assignment or room).school_class_id
    detail = f"{answer.step}: {was}" + (f" → {answer.bucket}" if answer.bucket != was else "")
    audit.record(teacher, action, subject=answer.author, class_id=class_id, detail=detail)
