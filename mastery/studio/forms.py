"""The forms that change a course's draft."""

from typing import Any

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from activities.format.scores import PASSING_SCORE
from mastery.definition import ActivityEntry, Outline, SkillEntry
from mastery.models import Skill
from mastery.questions import Question

NO_EVIDENCE = "none"
OFFERED_SCORES = (1.0, 0.8, 0.6, 0.5, 0.25, 0.0)


class DetailsForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    description = forms.CharField(
        label=_("Description"), required=False, max_length=2000, widget=forms.Textarea({"rows": 3})
    )


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Zip file"),
        help_text=_("It holds course.yaml, the activities and their media."),
        widget=forms.FileInput({"accept": ".zip"}),
    )


class SkillForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    id = forms.CharField(
        label=_("Short name"),
        required=False,
        max_length=200,
        help_text=_("What a step or section gives as its skill. If empty, it is made from the title."),
    )
    summary = forms.CharField(
        label=_("Summary"),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("What someone with this skill can do. Students see it."),
    )
    criticality = forms.ChoiceField(
        label=_("Criticality"),
        choices=Skill.Criticality.choices,
        initial="recommended",
        help_text=_("Students must master every critical skill to complete the course."),
    )
    threshold = forms.FloatField(
        label=_("Threshold"),
        required=False,
        min_value=0,
        max_value=1,
        help_text=_("From 0 to 1. If empty: 0.9 when critical, 0.8 when recommended, 0.7 when contextual."),
    )
    prerequisites = forms.MultipleChoiceField(
        label=_("Comes after"), required=False, widget=forms.CheckboxSelectMultiple
    )
    archived = forms.BooleanField(
        label=_("Archived: no longer practised or needed, but evidence is kept"), required=False
    )

    def __init__(self, data: Any, outline: Outline, skill: SkillEntry | None) -> None:
        super().__init__(data, initial=skill.model_dump() | {"title": skill.name} if skill else None)
        self.skill = skill
        others = [(other.id, other.name) for other in outline.skills if other is not skill]
        self.fields["prerequisites"].choices = others  # type: ignore[attr-defined]
        if skill:
            del self.fields["id"]

    def entry(self) -> SkillEntry:
        values = self.cleaned_data
        key = self.skill.id if self.skill else values["id"] or slugify(values["title"], allow_unicode=True)
        return SkillEntry(**values | {"id": key or values["title"]})


def score_in_words(score: float | None) -> str:
    if score is None:
        return gettext("No evidence")
    return (gettext("%g, passes") if score >= PASSING_SCORE else gettext("%g, fails")) % score


class PartForm(forms.Form):
    """An activity's terms in a course, with the scores of one page of its questions."""

    required = forms.BooleanField(label=_("Students must pass it to complete the course"), required=False)
    pass_mark = forms.IntegerField(
        label=_("Pass mark (%)"),
        required=False,
        min_value=0,
        max_value=100,
        help_text=_("If empty, reaching the end is a pass."),
    )

    def __init__(self, data: Any, entry: ActivityEntry, questions: list[Question]) -> None:
        super().__init__(data, initial=entry.model_dump())
        self.part, self.questions = entry, questions
        for question in questions:
            own = entry.scores.get(question.identity, {})
            for bucket, score in question.scores.items():
                usual = question.usual[bucket] if bucket in own else score
                offered = sorted({*OFFERED_SCORES, score or 0.0}, reverse=True)
                self.fields[f"{question.identity}:{bucket}"] = forms.ChoiceField(
                    label=bucket,
                    required=False,
                    initial="" if bucket not in own else NO_EVIDENCE if score is None else str(float(score)),
                    choices=[
                        ("", gettext("%s (usual)") % score_in_words(usual)),
                        *((str(float(each)), score_in_words(each)) for each in offered),
                        (NO_EVIDENCE, score_in_words(None)),
                    ],
                )

    def rows(self) -> list[tuple[Question, list[forms.BoundField]]]:
        return [(each, [self[f"{each.identity}:{bucket}"] for bucket in each.scores]) for each in self.questions]

    def entry(self) -> ActivityEntry:
        scores = dict(self.part.scores)
        for question in self.questions:
            picked = {bucket: self.cleaned_data[f"{question.identity}:{bucket}"] for bucket in question.scores}
            scores[question.identity] = {
                bucket: None if value == NO_EVIDENCE else float(value) for bucket, value in picked.items() if value
            }
        terms = {name: self.cleaned_data[name] for name in ("required", "pass_mark")}
        return self.part.model_copy(update=terms | {"scores": {step: own for step, own in scores.items() if own}})
