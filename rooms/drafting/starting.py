"""Beginning a drafting, approving its outline, and resuming it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from mastery import drafts, publishing
from mastery.definition import Outline
from mastery.drafting.brief import Brief, Plan
from mastery.sources import storing
from mastery.sources.documents import Document
from people.models import User
from rooms.access import Refused
from rooms.models import DraftedSkill, Drafting
from rooms.queues import DRAFT

MOST_RUNNING = 2
TITLE_LENGTH = 100


def check_room(owner: User | None) -> None:
    """Call it in the transaction that sets a drafting running."""
    if owner is None:
        return
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    if Drafting.objects.filter(course__owner=owner, status__in=Drafting.AT_WORK, stopped=False).count() >= MOST_RUNNING:
        raise Refused(_("%d courses are already being drafted for you. Wait for one, or cancel it.") % MOST_RUNNING)


@transaction.atomic
def begin(
    owner: User, documents: list[Document], brief: Brief, unattended: bool = False, most_skills: int | None = None
) -> Drafting:
    """With `unattended`, the outline is accepted as proposed. Nothing is published either way."""
    check_room(owner)
    title = " ".join((brief.topic or documents[0].name.rsplit(".", 1)[0]).split())[:TITLE_LENGTH]
    course = publishing.create(Outline(title=title or _("New course")), owner)
    for document in documents:
        storing.add(course, document)
    drafting = Drafting.objects.create(
        course=course, brief=brief.model_dump(mode="json"), unattended=unattended, most_skills=most_skills
    )
    DRAFT.ring_on_commit(drafting.pk)
    return drafting


def save_plan(drafting: Drafting, plan: Plan) -> None:
    drafting.plan, drafting.revision = plan.model_dump(mode="json"), drafting.revision + 1
    drafting.save(update_fields=["plan", "revision"])
    if plan.title.strip():
        course = drafting.course
        named = drafts.of(course).model_copy(update={"title": plan.title, "description": plan.description})
        drafts.save(course, named, course.revision)


def approve(drafting: Drafting, plan: Plan) -> None:
    DraftedSkill.objects.bulk_create(
        DraftedSkill(drafting=drafting, key=skill.id, position=position) for position, skill in enumerate(plan.skills)
    )
    drafting.status = Drafting.Status.WRITING
    drafting.save(update_fields=["status"])
    DRAFT.ring_on_commit(drafting.pk)


@transaction.atomic
def resume(drafting: Drafting) -> None:
    """Also tries again at once, if it is waiting for the model."""
    if drafting.stopped:
        check_room(drafting.course.owner)
    Drafting.objects.filter(pk=drafting.pk).update(stopped=False, fault="", outages=0, not_before=timezone.now())
    DRAFT.ring_on_commit(drafting.pk)
