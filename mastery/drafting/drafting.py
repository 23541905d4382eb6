"""From an approved plan to a course."""

from collections.abc import Mapping

from mastery.definition import ActivityEntry, Outline
from mastery.drafting.brief import Plan


def outline_of(plan: Plan, slugs: Mapping[str, str]) -> Outline:
    """Every skill, and an activity for each one in `slugs`. Only those of contextual skills are optional."""
    return Outline(
        title=plan.title,
        description=plan.description,
        skills=[skill.entry() for skill in plan.skills],
        activities=[
            ActivityEntry(id=skill.id, slug=slugs[skill.id], required=skill.criticality != "contextual")
            for skill in plan.skills
            if skill.id in slugs
        ],
    )
