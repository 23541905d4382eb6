"""One drafted activity as it will read, with its keys, beside the passages that it was written from."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from activities import drafts, rendering
from activities.format.definitions import Step
from mastery.drafting.brief import Plan
from people.access import SignedIn, teachers_only
from rooms.access import Refused
from rooms.drafting import access, revising, views
from rooms.models import DraftedSkill, Drafting


def _step(step: Step, row: DraftedSkill, editor: str) -> dict[str, Any]:
    def html(markdown: str) -> SafeString:
        return SafeString(rendering.render(markdown).replace(' src="media/', f' src="{escape(editor)}media/'))

    ideas = {bucket: transition.misconception for bucket, transition in step.transitions.items()}
    return {
        "step": step,
        "blocks": [html(block.text) for block in step.content_blocks],
        "question": html(step.question or ""),
        "choices": [(label, bucket == "correct", ideas.get(bucket)) for label, bucket in step.choices.items()],
        "hints": [html(hint.text) for hint in step.hints],
        "solution": html(step.solution),
        "can_redo": revising.can_redo(row, step.key),
    }


def _written(row: DraftedSkill) -> dict[str, Any]:
    if not row.activity:
        return {}
    draft, editor = drafts.of(row.activity), reverse("edit", args=[row.activity.slug])
    reading = drafts.read(draft.source)
    return {
        "draft": draft,
        "editor": editor,
        "edited": draft.source != row.source,
        "errors": reading.errors,
        "steps": [_step(step, row, editor) for step in reading.sketch.steps.values()] if reading.sketch else [],
    }


@teachers_only
def skill(request: SignedIn, slug: str, row_id: int) -> HttpResponse:
    drafting = access.drafting_for(request.user, slug)
    row = get_object_or_404(drafting.skills.select_related("activity"), pk=row_id)
    if drafting.status == Drafting.Status.PUBLISHED:
        return redirect(drafting.course)
    typed, refusal = request.POST, ""
    planned = next(skill for skill in Plan.model_validate(drafting.plan).skills if skill.id == row.key)
    if request.method == "POST":
        try:
            if "leave_out" in typed:
                revising.leave_out(row)
                messages.success(request, _("“%s” is left out.") % planned.name)
                return redirect(drafting)
            instruction = " ".join(typed.get("instruction", "").replace("\0", "").split())
            revising.redo(row, typed.get("step", ""), instruction, typed.get("over", ""))
            return redirect(request.path)
        except Refused as refused:
            refusal = str(refused)
    shown = {
        "drafting": drafting,
        "row": row,
        "skill": planned,
        "refusal": refusal,
        "typed": typed,
        "now": views.progress_of(drafting, row),
        "longest": revising.LONGEST_INSTRUCTION,
        "before": drafting.skills.filter(position__lt=row.position).last(),
        "after": drafting.skills.filter(position__gt=row.position).first(),
    }
    return render(request, "drafting/skill.html", shown | _written(row))
