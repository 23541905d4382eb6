"""The page on which a teacher edits the proposed outline and approves it."""

from django import forms
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from mastery.definition import Outline
from mastery.drafting.brief import LONGEST_SUMMARY, LONGEST_TITLE, MOST_SKILLS, Brief, Plan, PlannedSkill
from mastery.models import Skill
from mastery.sources import retrieving, storing
from mastery.studio import picture
from people.access import SignedIn
from rooms.access import Refused
from rooms.drafting import asking, revising, starting
from rooms.models import Drafting


class CourseForm(forms.Form):
    title = forms.CharField(label=_("Title of the course"), max_length=LONGEST_TITLE)
    description = forms.CharField(
        label=_("Description"), max_length=2000, required=False, widget=forms.Textarea({"rows": 2})
    )


class SkillForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=LONGEST_TITLE)
    summary = forms.CharField(
        label=_("Summary"), max_length=LONGEST_SUMMARY, required=False, widget=forms.Textarea({"rows": 2})
    )
    criticality = forms.ChoiceField(label=_("Criticality"), choices=Skill.Criticality.choices)
    kind = forms.ChoiceField(label=_("Its activity is"), choices=asking.KINDS)
    prerequisites = forms.MultipleChoiceField(
        label=_("Comes after"), required=False, widget=forms.CheckboxSelectMultiple
    )
    search = forms.BooleanField(label=_("Look for passages again, by its title and summary"), required=False)

    def __init__(self, typed: QueryDict, skill: PlannedSkill, plan: Plan) -> None:
        prefix = f"skill-{skill.id}"
        super().__init__(
            typed if f"{prefix}-title" in typed else None, prefix=prefix, initial=dict(skill), label_suffix=""
        )
        self.skill = skill
        others = [(other.id, other.name) for other in plan.skills if other.id != skill.id]
        self.fields["prerequisites"].choices = others  # type: ignore[attr-defined]


class AddingForm(forms.Form):
    adding = forms.CharField(label=_("Another skill"), max_length=LONGEST_TITLE, required=False)


def _in_order(plan: Plan) -> Plan:
    """As listed, except that each skill follows those that it needs. There must be no cycle."""
    ordered: dict[str, PlannedSkill] = {}
    while left := [skill for skill in plan.skills if skill.id not in ordered]:
        first = next(skill for skill in left if ordered.keys() >= set(skill.prerequisites))
        ordered[first.id] = first
    return plan.model_copy(update={"skills": list(ordered.values())})


def _added(title: str, plan: Plan, brief: Brief) -> PlannedSkill:
    stem, taken = slugify(title, allow_unicode=True)[:60] or "skill", {skill.id for skill in plan.skills}
    names = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    kind = "mix" if brief.kind == "auto" else brief.kind
    return PlannedSkill(id=next(name for name in names if name not in taken), title=title, kind=kind)


def _edited(drafting: Drafting, plan: Plan, course: CourseForm, skills: list[SkillForm], adding: str) -> Plan:
    plan = plan.model_copy(update={**course.cleaned_data, "skills": []})
    searching = set()
    for form in skills:
        typed = dict(form.cleaned_data)
        if typed.pop("search"):
            searching.add(form.skill.id)
        plan.skills.append(form.skill.model_copy(update=typed))
    if adding:
        plan.skills.append(_added(adding, plan, Brief(**drafting.brief)))
        searching.add(plan.skills[-1].id)
    documents = storing.documents_of(drafting.course) if searching else []
    for skill in plan.skills:
        if skill.id in searching and documents:
            skill.passages = retrieving.for_skill(documents, f"{skill.title} {skill.summary}")
    return plan


@transaction.atomic
def _save(drafting: Drafting, plan: Plan, revision: str) -> None:
    now = revising.unpublished(drafting.pk)
    if now.status != Drafting.Status.PROPOSED or str(now.revision) != revision:
        raise Refused(gettext("The outline was changed in another window. Check it, then save again."))
    if len(plan.skills) > MOST_SKILLS:
        raise Refused(gettext("An outline has from 1 to %d skills.") % MOST_SKILLS)
    starting.save_plan(now, plan)


def page(request: SignedIn, drafting: Drafting) -> HttpResponse:
    """Every button saves what was typed. An outline with problems is kept, but cannot be approved."""
    plan, typed = Plan.model_validate(drafting.plan), request.POST
    course = CourseForm(typed or None, initial=dict(plan), label_suffix="")
    adding = AddingForm(typed or None, label_suffix="")
    skills = [SkillForm(typed, skill, plan) for skill in plan.skills]
    staying = [form for form in skills if form.skill.id != typed.get("remove")]
    problems = plan.problems()
    if all(form.is_valid() for form in (course, adding, *staying)):
        edited = _edited(drafting, plan, course, staying, adding.cleaned_data["adding"])
        edited = revising.without(edited, typed.get("remove", ""))
        approving = "approve" in typed and not edited.problems()
        edited = _in_order(edited) if approving else edited
        edited.description = revising.described(edited.description, plan, edited)
        try:
            with transaction.atomic():
                _save(drafting, edited, typed.get("revision", ""))
                if approving:
                    starting.check_room(drafting.course.owner)
                    starting.approve(drafting, edited)
        except Refused as refusal:
            problems = [str(refusal)]
        else:
            added = adding.cleaned_data["adding"] and not approving and not edited.problems()
            return redirect(drafting.get_absolute_url() + (f"#skill-{len(edited.skills)}" if added else ""))
    elif typed:
        problems = [gettext("Nothing was saved. Check the outline, then try again.")]
    shown = {
        "drafting": drafting,
        "plan": plan,
        "form": course,
        "adding": adding,
        "skills": skills,
        "problems": problems,
        "room": len(skills) < MOST_SKILLS,
        "has_sources": drafting.course.sources.exists(),
        "picture": picture.of(Outline(title="-", skills=[skill.entry() for skill in plan.skills])),
    }
    return render(request, "drafting/outline.html", shown | asking.destination())
