"""All that is stored about one student, as far as the person asking may reach."""

from base64 import b64encode
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from people import audit
from people.models import User
from rooms.courses import moving
from rooms.models import Artifact, AskedQuestion, ChatPicture, Confirmation, Flag, Grade, Message, Run
from rooms.safety.holdings import held, rooms_of

ACCOUNT = ["id", "name", "username", "email", "number", "is_guest", "is_active", "date_joined", "last_login"]
# What would let a reader sign in, give away an activity's key, or say who reported them.
LEFT_OUT = {"personal_code", "digest", "link_key", "asked_in", "task", "html", "reporter_id"}


def _listed(rows: QuerySet[Any], **named: F) -> list[dict[str, Any]]:
    fields = [field.attname for field in rows.model._meta.concrete_fields if field.attname not in LEFT_OUT]
    return list(rows.order_by("pk").values(*fields, **named))


def _file(artifact: Artifact) -> dict[str, Any]:
    with artifact.file.open("rb") as file:
        return {"program_id": artifact.code_run_id, "name": artifact.name, "base64": b64encode(file.read()).decode()}


@transaction.atomic
def export(actor: User, student: User) -> dict[str, Any]:
    own, shared = rooms_of(actor, student)
    rooms = own | shared
    labels = {
        "classes": {"class_name": F("school_class__name")},
        "memberships": {"activity": F("room__assignment__activity__slug")},
        "answers": {"step_key": F("step__key")},
        "evidence": {"skill_title": F("skill__title")},
        "completions": {"course_title": F("course__title")},
    }
    # What they reported is somebody else's words.
    found = {
        holding.title: list(rows.values("message", "created"))
        if rows.model is Flag
        else _listed(rows, **labels.get(holding.title, {}))
        for holding, rows in held(actor, student)
    }
    replies = Message.objects.filter(room__in=shared, replies_to__author=student)
    theirs = Q(message__author=student) | Q(message__replies_to__author=student)
    pictures = ChatPicture.objects.filter(theirs, message__room__in=rooms)
    audit.record(actor, gettext_noop("Exported a student's data"), subject=student)
    return {
        "exported": timezone.now(),
        "account": {field: getattr(student, field) for field in ACCOUNT},
        **found,
        "mastery": _listed(moving.states_reached_by(actor, student), skill_title=F("skill__title")),
        "grades": _listed(Grade.objects.filter(answer__author=student, answer__run__room__in=rooms)),
        "decisions": _listed(Confirmation.objects.filter(answer__author=student, answer__run__room__in=rooms)),
        "questions_asked": _listed(AskedQuestion.objects.filter(answer__author=student, answer__run__room__in=rooms)),
        "flags": _listed(Flag.objects.filter(message__author=student, message__room__in=rooms)),
        "replies_in_shared_rooms": _listed(replies),
        "pictures": [{"message_id": each.pk, "jpeg_base64": b64encode(each.jpeg).decode()} for each in pictures],
        "program_files": [
            _file(each) for each in Artifact.objects.filter(code_run__author=student, code_run__room__in=rooms)
        ],
        "runs": _listed(Run.objects.filter(room__in=own)),
        "shown_in_own_rooms": _listed(Message.objects.filter(room__in=own, audience=None).exclude(author=student)),
    }
