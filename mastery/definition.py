"""A course as its teacher wrote it. Pure: a draft, a published version and `course.yaml` all hold this."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Criticality = Literal["critical", "recommended", "contextual"]
THRESHOLDS = {"critical": 0.9, "recommended": 0.8, "contextual": 0.7}
Share = Annotated[float, Field(ge=0, le=1)]


class SkillEntry(BaseModel):
    id: str = Field(min_length=1, description="What a step or a section gives as its `skill`.")
    title: str = ""
    summary: str = ""
    criticality: Criticality = "recommended"
    threshold: Share | None = None
    prerequisites: list[str] = []
    archived: bool = False

    @property
    def name(self) -> str:
        return self.title or self.id

    @property
    def bar(self) -> float:
        return THRESHOLDS[self.criticality] if self.threshold is None else self.threshold


class ActivityEntry(BaseModel):
    id: str = Field(min_length=1, description="Its name in this course, which stays the same on another site.")
    slug: str = Field("", description="The activity on this site.")
    required: bool = True
    pass_mark: int | None = Field(None, ge=0, le=100)
    # By the step's identity, then by bucket. None makes a bucket give no evidence.
    scores: dict[str, dict[str, Share | None]] = {}


class Outline(BaseModel):
    title: str = Field(min_length=1)
    description: str = ""
    skills: list[SkillEntry] = []
    activities: list[ActivityEntry] = []
