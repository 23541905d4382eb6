"""What a teacher asks for, and the outline that is proposed to them. Pure."""

from typing import Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field

from mastery import checking
from mastery.definition import Outline, SkillEntry
from mastery.sources.reading import Excerpt

Kind = Literal["mix", "explanation", "exercise", "chart"]
Learners = Literal["novice", "neutral", "advanced"]
MOST_SKILLS = 12
LONGEST_TOPIC, LONGEST_TITLE, LONGEST_SUMMARY = 500, 200, 600


class Brief(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    topic: str = Field("", max_length=LONGEST_TOPIC)
    kind: Kind | Literal["auto"] = Field("auto", description="With auto, each skill gets the kind that suits it.")
    density: int = Field(3, ge=1, le=5)
    learners: Learners = "neutral"


class PlannedSkill(SkillEntry):
    passages: list[Excerpt] = Field([], description="Empty when there is only a topic.")
    kind: Kind = "mix"

    def entry(self) -> SkillEntry:
        return SkillEntry(**self.model_dump(include=set(SkillEntry.model_fields)))


class Plan(BaseModel):
    title: str
    description: str = ""
    skills: list[PlannedSkill] = []
    how: Literal["first", "repaired", "fallback"] = Field("first", description="A fallback is made from headings.")

    def problems(self) -> list[str]:
        """What must be put right before activities are drafted."""
        found = []
        if not 0 < len(self.title.strip()) <= LONGEST_TITLE:
            found.append(_("Give the course a title of at most %d characters.") % LONGEST_TITLE)
        if not 0 < len(self.skills) <= MOST_SKILLS:
            found.append(_("An outline has from 1 to %d skills.") % MOST_SKILLS)
        if self.skills and not any(skill.criticality == "critical" for skill in self.skills):
            found.append(_("Make at least one skill critical."))
        if not all(0 < len(skill.title.strip()) <= LONGEST_TITLE for skill in self.skills):
            found.append(_("Give each skill a title of at most %d characters.") % LONGEST_TITLE)
        if any(len(skill.summary) > LONGEST_SUMMARY for skill in self.skills):
            found.append(_("Keep each summary to %d characters.") % LONGEST_SUMMARY)
        outline = Outline(title=self.title or "-", skills=[skill.entry() for skill in self.skills])
        return [*found, *checking.faults(outline)]
