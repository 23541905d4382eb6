"""An activity's questions as a course sees them: each one's skill, and what its buckets earn. Pure."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from activities.format.definitions import Activity, Step
from activities.format.routes import playable_buckets
from activities.format.scores import PASSING_SCORE
from mastery.definition import ActivityEntry, Outline, SkillEntry
from mastery.scoring import bucket_score

Scores = dict[str, float | None]


@dataclass(frozen=True)
class Question:
    step: Step
    identity: str
    skill: str
    # What to call the skill if the course does not list it.
    skill_title: str
    # By bucket: what the activity gives, and what this course gives.
    usual: Scores
    scores: Scores

    @property
    def is_item(self) -> bool:
        return any((score or 0) >= PASSING_SCORE for score in self.scores.values())


def questions_in(entry: ActivityEntry, activity: Activity, identities: Mapping[str, str]) -> Iterator[Question]:
    for section in activity.sections:
        for step in section.steps:
            if step.question is not None:
                named, identity = step.skill or section.skill, identities[step.key]
                title = section.title if not named or named == section.skill else named
                skill = named or f"{entry.id}/{section.section_id}"
                own = entry.scores.get(identity, {})
                yield Question(step, identity, skill, title, scores_of(step, {}), scores_of(step, own))


def scores_of(step: Step, own: Scores) -> Scores:
    """A teacher's score counts as if it were in the file, so one that passes makes the wrong answers score 0."""
    if own:
        transitions = {
            bucket: transition.model_copy(update={"score": own[bucket] or 0}) if bucket in own else transition
            for bucket, transition in step.transitions.items()
        }
        step = step.model_copy(update={"transitions": transitions})
    return {bucket: own[bucket] if bucket in own else bucket_score(step, bucket) for bucket in playable_buckets(step)}


def with_skills_of(outline: Outline, items: Iterable[Question]) -> Outline:
    """Adds the skills that these items show and the outline does not list."""
    skills = {skill.id: skill for skill in outline.skills}
    found = []
    for item in items:
        if item.skill not in skills:
            skills[item.skill] = SkillEntry(id=item.skill, title=item.skill_title)
            found.append(skills[item.skill])
    return outline.model_copy(update={"skills": [*outline.skills, *found]})
