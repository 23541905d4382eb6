"""From an approved plan to a course."""

from collections.abc import Mapping

from activities.studio.parcels import MEDIA
from mastery import course_file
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


def files_of(plan: Plan, activities: Mapping[str, tuple[str, Mapping[str, bytes]]]) -> dict[str, bytes]:
    """A folder that `import_course` takes, from each skill's YAML and media. `course.yaml` comes last."""
    files: dict[str, bytes] = {}
    for skill, (source, media) in activities.items():
        for name, data in media.items():
            # The activities share one media folder.
            own = name if files.get(f"{MEDIA}/{name}", data) == data else f"{skill}-{name}"
            source = source.replace(name, own)
            files[f"{MEDIA}/{own}"] = data
        files[skill + course_file.SUFFIX] = source.encode()
    outline = outline_of(plan, dict.fromkeys(activities, ""))
    return files | {course_file.NAME: course_file.write(outline).encode()}
