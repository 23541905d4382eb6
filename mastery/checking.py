"""What stops a course being published, and what its teacher should know first."""

from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from mastery import probe, rule
from mastery.contents import Contents
from mastery.definition import Outline

MOST_SKILLS = 500
MOST_ACTIVITIES = 200


def faults(outline: Outline) -> Iterator[str]:
    """What is wrong whatever the activities hold. Not even a draft may have these."""
    if len(outline.skills) > MOST_SKILLS:
        yield _("A course has at most %d skills. Split it.") % MOST_SKILLS
    if len(outline.activities) > MOST_ACTIVITIES:
        yield _("A course has at most %d activities. Split it.") % MOST_ACTIVITIES
    for name in _repeated([skill.id for skill in outline.skills]):
        yield _("Two skills have the id “%s”.") % name
    ids, slugs = [entry.id for entry in outline.activities], [entry.slug for entry in outline.activities]
    for name in dict.fromkeys(_repeated(ids) + _repeated(slugs)):
        yield _("The activity “%s” is in the course twice.") % name
    names = {skill.id: skill.name for skill in outline.skills}
    for skill in outline.skills:
        for needed in skill.prerequisites:
            if needed not in names:
                message = _("“%(skill)s” needs “%(needed)s”, which is not a skill of this course.")
                yield message % {"skill": skill.name, "needed": needed}
    if circle := cycle(outline):
        yield _("These skills need each other, so none could come first: %s. Remove one of those prerequisites.") % (
            " → ".join(f"“{names[key]}”" for key in circle)
        )


def cycle(outline: Outline) -> list[str]:
    """Skills that each lead to the next, with the first again at the end. Empty if there are none."""
    try:
        TopologicalSorter({skill.id: skill.prerequisites for skill in outline.skills}).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def errors(contents: Contents) -> Iterator[str]:
    outline = contents.outline
    yield from faults(outline)
    if not outline.activities:
        yield _("The course has no activities. Add one.")
    for entry in outline.activities:
        if entry.id not in contents.activities:
            yield _("The activity “%s” has been deleted or is not published. Remove it.") % entry.slug
    for skill in outline.skills:
        if not skill.archived and not contents.items[skill.id]:
            message = _(
                "“%(skill)s” has no question that can be passed. Give a question the skill “%(id)s”, or archive it."
            )
            yield message % {"skill": skill.name, "id": skill.id}


def warnings(contents: Contents) -> Iterator[str]:
    outline = contents.outline
    skills = [skill for skill in outline.skills if not skill.archived]
    for skill in skills:
        items = contents.items[skill.id]
        if 0 < len(items) < rule.FULL_STREAK:
            yield ngettext(
                "“%(skill)s” has only %(count)d question, so one lucky answer masters it. Give it at least three.",
                "“%(skill)s” has only %(count)d questions, so luck can master it. Give it at least three.",
                len(items),
            ) % {"skill": skill.name, "count": len(items)}
        if 0 < len(absent := contents.probe_lacks(skill.id)) < len(probe.PARTS):
            message = _("Nobody can test out of “%(skill)s”, since its probe has no question marked: %(parts)s.")
            yield message % {"skill": skill.name, "parts": ", ".join(sorted(absent))}
    for activity in contents.activities.values():
        if activity.archived:
            yield _("“%s” is archived, so students cannot start it.") % activity.title
    critical = any(skill.criticality == "critical" for skill in skills)
    if outline.activities and not critical and not any(entry.required for entry in outline.activities):
        yield _("Nobody can complete this course. Make a skill critical, or an activity required.")


def _repeated(names: list[str]) -> list[str]:
    return [name for name, times in Counter(names).items() if name and times > 1]
