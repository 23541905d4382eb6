"""Storing what the job has written. Each function is safe to call twice, or after the work was discarded."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from activities import attachments, drafts
from activities.models import Activity
from mastery.drafting.brief import Plan
from mastery.drafting.lesson import Drafted
from rooms.drafting import starting
from rooms.models import DraftedSkill, Drafting

EDITED_MEANWHILE = gettext_noop("The activity was edited while the step was being redone, so your edits were kept.")
MOST_PROBLEMS = 20


def locked(drafting_id: int) -> Drafting | None:
    return Drafting.objects.select_for_update(no_key=True).filter(pk=drafting_id).first()


def still_wanted(row: DraftedSkill) -> QuerySet[DraftedSkill]:
    return DraftedSkill.objects.filter(
        pk=row.pk, waiting=True, redo_step=row.redo_step, redo_instruction=row.redo_instruction
    )


@transaction.atomic
def outline(drafting_id: int, plan: Plan) -> None:
    drafting = locked(drafting_id)
    if drafting and drafting.status == Drafting.Status.OUTLINING:
        drafting.status, drafting.stopped, drafting.fault, drafting.outages = Drafting.Status.PROPOSED, False, "", 0
        drafting.save()
        starting.save_plan(drafting, plan)
        if drafting.unattended:
            starting.approve(drafting, plan)


@transaction.atomic
def activity(asked: DraftedSkill, drafted: Drafted) -> None:
    drafting = locked(asked.drafting_id)
    row = still_wanted(asked).first()
    if not drafting or not row:
        return
    owner = drafting.course.owner
    assert owner, "A drafting is begun by somebody."
    if not row.redo_step:
        row.activity, row.how = drafts.create(drafted.source, owner, row.key), drafted.how
    if not row.activity:
        not_redone(row, "")
        return
    try:
        draft = drafts.at(row.activity, row.redo_revision)
        row.source = _with_files(row.activity, drafted)
        if row.source != draft.source:
            drafts.save(draft, row.source, owner)
    except drafts.Conflict:
        not_redone(row, EDITED_MEANWHILE)
        return
    row.lesson = drafted.lesson.model_dump(mode="json")
    row.problems = [*row.problems, *drafted.problems][-MOST_PROBLEMS:]
    row.waiting, row.percent, row.redo_step, row.redo_instruction = False, 100, "", ""
    row.save()
    settle(drafting.pk)


def not_redone(row: DraftedSkill, fault: str) -> None:
    still_wanted(row).update(waiting=False, redo_step="", fault=fault)
    settle(row.drafting_id)


def _with_files(activity: Activity, drafted: Drafted) -> str:
    """A chart that is drawn again gets a new name, which the text must use."""
    source = drafted.source
    for name, content in drafted.files.items():
        name = name.removeprefix("media/")
        source = source.replace(f"media/{name}", f"media/{attachments.add(activity, name, content).name}")
    return source


@transaction.atomic
def settle(drafting_id: int) -> None:
    drafting = locked(drafting_id)
    if drafting and drafting.status == Drafting.Status.WRITING and not drafting.skills.filter(waiting=True).exists():
        Drafting.objects.filter(pk=drafting_id).update(
            status=Drafting.Status.DRAFTED, stopped=False, fault="", outages=0
        )
