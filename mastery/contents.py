"""An outline together with the published activities that it names."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from activities import versions
from activities.models import Activity, Step
from mastery import probe
from mastery.definition import Outline
from mastery.questions import Question, questions_in, with_skills_of


@dataclass(frozen=True)
class Contents:
    # With every skill that its questions show, listed or not.
    outline: Outline
    # By the entry's id. One that has been deleted, or never published, is absent.
    activities: dict[str, Activity]
    questions: dict[str, list[Question]]
    step_ids: dict[str, int]

    @cached_property
    def items(self) -> dict[str, list[Question]]:
        """By skill."""
        items: dict[str, list[Question]] = {skill.id: [] for skill in self.outline.skills}
        for questions in self.questions.values():
            for question in questions:
                if question.is_item:
                    items[question.skill].append(question)
        return items

    def probe_lacks(self, skill: str) -> set[str]:
        """The parts of a skill's probe that have no item."""
        return set(probe.PARTS).difference(item.step.probe for item in self.items[skill])


def contents_of(outline: Outline) -> Contents:
    published = Activity.objects.filter(published__isnull=False)
    by_slug = published.in_bulk([entry.slug for entry in outline.activities], field_name="slug")
    steps = Step.objects.filter(section__version__in=[activity.published_id for activity in by_slug.values()])
    identities: dict[int, dict[str, str]] = defaultdict(dict)
    step_ids = {}
    for pk, version_id, key, identity in steps.values_list("pk", "section__version", "key", "identity"):
        identities[version_id][key] = str(identity)
        step_ids[str(identity)] = pk
    activities, questions = {}, {}
    for entry in outline.activities:
        if (activity := by_slug.get(entry.slug)) and (current := activity.published_id):
            activities[entry.id] = activity
            questions[entry.id] = list(questions_in(entry, versions.load(current).activity, identities[current]))
    items = (question for asked in questions.values() for question in asked if question.is_item)
    return Contents(with_skills_of(outline, items), activities, questions, step_ids)
