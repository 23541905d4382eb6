"""Changes to a course's draft, which students do not see until it is published."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from django.utils.translation import gettext as _

from activities.models import Activity
from mastery import checking
from mastery.contents import contents_of
from mastery.definition import ActivityEntry, Outline
from mastery.models import Course
from mastery.publishing import InvalidCourse


class Stale(InvalidCourse):
    def __init__(self) -> None:
        super().__init__([_("The course was changed elsewhere after you opened this page. Check it, then try again.")])


def of(course: Course) -> Outline:
    return Outline.model_validate(course.draft)


def save(course: Course, outline: Outline, revision: int) -> None:
    """`revision` is the one that the teacher was looking at."""
    if faults := list(checking.faults(outline)):
        raise InvalidCourse(faults)
    changes = {"draft": outline.model_dump(), "revision": revision + 1}
    if not course.published_id:
        changes |= {"title": outline.title, "description": outline.description}
    if not Course.objects.filter(pk=course.pk, revision=revision).update(**changes):
        raise Stale
    course.refresh_from_db()


def with_activities(outline: Outline, activities: Iterable[Activity]) -> Outline:
    outline = outline.model_copy(deep=True)
    for activity in activities:
        taken = {entry.id for entry in outline.activities}
        names = (activity.slug if number == 1 else f"{activity.slug}-{number}" for number in count(1))
        outline.activities.append(ActivityEntry(id=next(n for n in names if n not in taken), slug=activity.slug))
    return outline


def without_activity(outline: Outline, entry_id: str) -> Outline:
    """The skills that only this activity showed go with it."""
    before = contents_of(outline)
    rest = outline.model_copy(update={"activities": [entry for entry in outline.activities if entry.id != entry_id]})
    after = contents_of(rest).items
    orphans = {
        key for key, items in after.items() if not items and (before.items[key] or key.startswith(f"{entry_id}/"))
    }
    return without_skills(rest, orphans)


def without_skills(outline: Outline, keys: set[str]) -> Outline:
    outline = outline.model_copy(deep=True)
    outline.skills = [skill for skill in outline.skills if skill.id not in keys]
    for skill in outline.skills:
        skill.prerequisites = [key for key in skill.prerequisites if key not in keys]
    return outline


def changes(old: Outline, new: Outline) -> Iterator[str]:
    """How a draft differs from what was published, in words."""
    if (old.title, old.description) != (new.title, new.description):
        yield _("The title or description is changed.")
    yield from _differences(
        {skill.id: skill for skill in old.skills},
        {skill.id: skill for skill in new.skills},
        {skill.id: skill.name for skill in (*old.skills, *new.skills)},
        added=_("Skill added: %s"),
        removed=_("Skill removed: %s"),
        changed=_("Skill changed: %s"),
        moved=_("Skills are reordered."),
    )
    slugs = {entry.slug for entry in (*old.activities, *new.activities)}
    yield from _differences(
        {entry.slug: entry for entry in old.activities},
        {entry.slug: entry for entry in new.activities},
        dict(Activity.objects.filter(slug__in=slugs).values_list("slug", "title")),
        added=_("Activity added: %s"),
        removed=_("Activity removed: %s"),
        changed=_("Activity changed: %s"),
        moved=_("Activities are reordered."),
    )


def _differences(
    was: Mapping[str, object],
    now: Mapping[str, object],
    names: Mapping[str, str],
    *,
    added: str,
    removed: str,
    changed: str,
    moved: str,
) -> Iterator[str]:
    for key in {**was, **now}:
        if was.get(key) != now.get(key):
            yield (added if key not in was else removed if key not in now else changed) % names.get(key, key)
    if [key for key in was if key in now] != [key for key in now if key in was]:
        yield moved
