"""What a teacher does to activities that are being drafted: cancel, redo a step, leave one out, discard them all."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from activities import attachments, drafts
from activities.models import Activity
from mastery import drafts as course_drafts
from mastery.drafting import composing
from mastery.drafting.brief import Plan
from mastery.drafting.lesson import Lesson
from rooms.access import Refused
from rooms.drafting import keeping, starting
from rooms.models import DraftedSkill, Drafting
from rooms.queues import DRAFT

LONGEST_INSTRUCTION = 500


def unpublished(drafting_id: int) -> Drafting:
    """Locks it, so call it in a transaction."""
    drafting = keeping.locked(drafting_id)
    if not drafting or drafting.status == Drafting.Status.PUBLISHED:
        raise Refused(_("This course is no longer being drafted."))
    return drafting


@transaction.atomic
def cancel(drafting_id: int) -> None:
    """What is written is kept, and steps waiting to be redone stay as they are."""
    drafting = unpublished(drafting_id)
    Drafting.objects.filter(pk=drafting_id, status__in=Drafting.AT_WORK).update(stopped=True, fault="")
    drafting.skills.exclude(redo_step="").update(waiting=False, redo_step="", redo_instruction="")
    keeping.settle(drafting_id)


def can_redo(row: DraftedSkill, step_key: str) -> bool:
    """Steps that the teacher added or renamed are not the model's to write."""
    return composing.part_at(Lesson.model_validate(row.lesson), step_key) is not None


@transaction.atomic
def redo(row: DraftedSkill, step_key: str, instruction: str, over_revision: str = "") -> None:
    """The activity's text is written afresh, so edits go only if `over_revision` names the draft that holds them."""
    drafting = unpublished(row.drafting_id)
    row.refresh_from_db()
    if row.waiting or not row.activity:
        raise Refused(_("Wait until the model has finished with this activity."))
    if drafting.stopped:
        raise Refused(_("Drafting is stopped. Resume it first."))
    if not 0 < len(instruction) <= LONGEST_INSTRUCTION:
        raise Refused(_("Say what should change, in at most %d characters.") % LONGEST_INSTRUCTION)
    if not can_redo(row, step_key):
        raise Refused(_("The model cannot redo that step. Change it in the editor."))
    draft = drafts.of(row.activity)
    if draft.source != row.source and over_revision != str(draft.revision):
        raise Refused(_("This activity has been changed in the editor. Redoing a step would undo those changes."))
    if not drafting.running:
        starting.check_room(drafting.course.owner)
    row.waiting, row.fault = True, ""
    row.redo_step, row.redo_instruction, row.redo_revision = step_key, instruction, draft.revision
    row.save()
    Drafting.objects.filter(pk=drafting.pk).update(status=Drafting.Status.WRITING, not_before=timezone.now())
    DRAFT.ring_on_commit(drafting.pk)


def without(plan: Plan, key: str) -> Plan:
    skills = [
        skill.model_copy(update={"prerequisites": [other for other in skill.prerequisites if other != key]})
        for skill in plan.skills
        if skill.id != key
    ]
    return plan.model_copy(update={"skills": skills})


def described(description: str, before: Plan, after: Plan) -> str:
    """A description that only lists the skills follows them as they change. Any other is left alone."""
    was, now = (" · ".join(skill.title for skill in plan.skills) for plan in (before, after))
    return now if description == was else description


@transaction.atomic
def leave_out(row: DraftedSkill) -> None:
    drafting = unpublished(row.drafting_id)
    before = Plan.model_validate(drafting.plan)
    plan = without(before, row.key)
    if not any(skill.criticality == "critical" for skill in plan.skills):
        raise Refused(_("This is the only critical skill, so the course needs it."))
    _delete_drafts(drafting.skills.filter(pk=row.pk))
    row.delete()
    Drafting.objects.filter(pk=drafting.pk).update(plan=plan.model_dump(mode="json"))
    outline = course_drafts.of(drafting.course)
    outline = outline.model_copy(update={"description": described(outline.description, before, plan)})
    course_drafts.save(drafting.course, outline, drafting.course.revision)
    keeping.settle(drafting.pk)


@transaction.atomic
def discard(drafting_id: int) -> None:
    """Anything that the teacher has published by another way is kept."""
    drafting = unpublished(drafting_id)
    _delete_drafts(drafting.skills.all())
    (drafting if drafting.course.published_id else drafting.course).delete()


def _delete_drafts(rows: QuerySet[DraftedSkill]) -> None:
    for activity in Activity.objects.filter(pk__in=rows.values("activity"), published=None):
        attachments.delete_all(activity)
        activity.delete()
