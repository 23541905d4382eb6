"""Publishing: a course's draft becomes a version, and its skills, parts and items are derived from it."""

from django.db import transaction
from django.utils.translation import gettext_noop

from activities.models import Activity
from activities.publishing import free_slug
from mastery import checking
from mastery.contents import Contents, contents_of
from mastery.definition import Outline
from mastery.models import Course, CourseVersion, Item, Part, Skill
from mastery.signals import course_changed
from people import audit
from people.models import User

SKILL_FIELDS = ["title", "summary", "criticality", "threshold", "prerequisites", "item_count", "has_probe", "position"]


class InvalidCourse(Exception):
    def __init__(self, errors: list[str]) -> None:
        super().__init__("\n".join(errors))
        self.errors = errors


def create(outline: Outline, owner: User | None, slug: str | None = None) -> Course:
    """A draft, which no student sees until it is published."""
    return Course.objects.create(
        slug=slug or free_slug(outline.title, Course),
        title=outline.title,
        description=outline.description,
        owner=owner,
        draft=outline.model_dump(),
    )


@transaction.atomic
def publish(course: Course, teacher: User | None) -> CourseVersion:
    """Publishes `course.draft`, and stores it."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    contents = contents_of(Outline.model_validate(course.draft))
    if errors := list(checking.errors(contents)):
        raise InvalidCourse(errors)
    course.draft = contents.outline.model_dump()
    version = CourseVersion.objects.create(course=course, number=course.versions.count() + 1, outline=course.draft)
    course.title, course.description, course.published = contents.outline.title, contents.outline.description, version
    course.save(update_fields=["title", "description", "draft", "published"])
    _derive(course, contents)
    audit.record(teacher, gettext_noop("Published a course"), detail=f"{course.title} ({version.number})")
    return version


def refresh(activity: Activity) -> None:
    """Makes the courses that hold an activity follow its new version."""
    holding = Course.objects.filter(pk__in=Part.objects.filter(activity=activity).values("course"))
    for course in holding.select_for_update(no_key=True).order_by("pk"):
        if course.published:
            _derive(course, contents_of(Outline.model_validate(course.published.outline)))


def _derive(course: Course, contents: Contents) -> None:
    _derive_skills(course, contents)
    _derive_parts(course, contents)
    _derive_items(course, contents)
    course_changed.send(Course, course=course)


def _derive_skills(course: Course, contents: Contents) -> None:
    in_use = {skill.id for skill in contents.outline.skills if not skill.archived}
    course.skills.update(archived=True)
    skills = [
        Skill(
            course=course,
            key=skill.id,
            title=skill.name,
            summary=skill.summary,
            criticality=skill.criticality,
            threshold=skill.bar,
            prerequisites=[key for key in dict.fromkeys(skill.prerequisites) if key in in_use],
            item_count=len(contents.items[skill.id]),
            has_probe=not contents.probe_lacks(skill.id),
            position=position,
            archived=skill.archived,
        )
        for position, skill in enumerate(contents.outline.skills)
    ]
    Skill.objects.bulk_create(
        skills, update_conflicts=True, unique_fields=["course", "key"], update_fields=[*SKILL_FIELDS, "archived"]
    )


def _derive_parts(course: Course, contents: Contents) -> None:
    course.parts.exclude(activity__in=contents.activities.values()).delete()
    parts = [
        Part(course=course, activity=activity, required=entry.required, pass_mark=entry.pass_mark, position=position)
        for position, entry in enumerate(contents.outline.activities)
        if (activity := contents.activities.get(entry.id))
    ]
    changing = ["required", "pass_mark", "position"]
    Part.objects.bulk_create(parts, update_conflicts=True, unique_fields=["course", "activity"], update_fields=changing)


def _derive_items(course: Course, contents: Contents) -> None:
    own = {identity: scores for entry in contents.outline.activities for identity, scores in entry.scores.items()}
    skills = {skill.key: skill for skill in Skill.objects.filter(course=course)}
    course.items.update(retired=True)
    items = [
        Item(
            course=course,
            skill=skills[key],
            identity=question.identity,
            step_id=contents.step_ids[question.identity],
            level=question.step.level,
            probe=question.step.probe or "",
            scores={
                bucket: score
                for bucket, score in question.scores.items()
                if score != question.usual[bucket] or bucket in own.get(question.identity, {})
            },
            retired=skills[key].archived,
        )
        for key, questions in contents.items.items()
        for question in questions
    ]
    changing = ["skill", "step", "level", "probe", "scores", "retired"]
    Item.objects.bulk_create(items, update_conflicts=True, unique_fields=["course", "identity"], update_fields=changing)
