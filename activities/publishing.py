"""Publishing: the YAML text becomes a version, and its sections and steps are derived from it."""

import uuid
from collections.abc import Mapping
from itertools import count

from django.conf import settings
from django.db import transaction
from django.db.models import Model
from django.utils.text import slugify

from activities import format, programs
from activities.llm import endpoints
from activities.models import Activity, Section, Step, Version
from activities.signals import activity_published
from people.database import once
from people.models import User

SLUG_LENGTH = 80


class InvalidActivity(Exception):
    def __init__(self, reading: format.Reading) -> None:
        super().__init__(reading.errors[0].message)
        self.reading = reading


def read(source: str) -> format.Reading:
    return programs.with_languages_checked(format.read_activity(source, models={"MODEL_1", *endpoints.outside()}))


def slug_for(name: str, kind: type[Model] = Activity) -> str:
    return slugify(name, allow_unicode=True)[:SLUG_LENGTH] or kind.__name__.lower()


def free_slug(name: str, kind: type[Model] = Activity) -> str:
    slug = slug_for(name, kind)
    taken = set(kind._default_manager.filter(slug__startswith=slug).values_list("slug", flat=True))
    candidates = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def publish(
    source: str | format.Reading,
    *,
    owner: User | None = None,
    slug: str | None = None,
    activity: Activity | None = None,
    origins: Mapping[str, str] | None = None,
) -> Version:
    """Add a version to `activity`, or to the one with this slug; with neither, make a new activity.

    `origins` gives the earlier key of each step that was renamed or moved.
    """
    reading = read(source) if isinstance(source, str) else source
    definition = reading.activity
    if definition is None:
        raise InvalidActivity(reading)
    with transaction.atomic():
        activity, _new = Activity.objects.select_for_update().get_or_create(
            slug=activity.slug if activity else slug or free_slug(definition.name), defaults={"owner": owner}
        )
        version = Version.objects.create(
            activity=activity,
            number=activity.versions.count() + 1,
            source=reading.source,
            has_scripts=definition.has_scripts,
            has_programs=definition.has_programs,
            author=owner,
        )
        _derive_steps(version, definition, origins or {})
        activity.title, activity.description = definition.name, definition.description or ""
        activity.published = version
        activity.save()
        activity_published.send(Activity, activity=activity)
    return version


def _identities(activity: Activity, keys: list[str], origins: Mapping[str, str]) -> dict[str, uuid.UUID]:
    """Match steps with earlier ones: renamed steps first, then by key, the latest version first."""
    earlier = Step.objects.filter(section__version__activity=activity).order_by("-pk").values_list("key", "identity")
    renamed = {origins[key]: key for key in keys if key in origins}
    kept = {key: key for key in keys if key not in origins and key not in renamed}
    unmatched = kept | renamed
    heirs: dict[uuid.UUID, str] = {}
    for old_key, identity in earlier:
        if identity not in heirs and (key := unmatched.pop(old_key, None)):
            heirs[identity] = key
    return {key: identity for identity, key in heirs.items()}


def _derive_steps(version: Version, definition: format.Activity, origins: Mapping[str, str]) -> None:
    identities = _identities(version.activity, list(definition.steps), origins)
    sections = Section.objects.bulk_create(
        Section(version=version, key=section.section_id, title=section.title, position=position)
        for position, section in enumerate(definition.sections)
    )
    by_key = {section.key: section for section in sections}
    Step.objects.bulk_create(
        Step(
            section=by_key[step.section_id],
            identity=identities.get(key) or uuid.uuid4(),
            key=key,
            title=step.title,
            question=step.question or "",
            position=position,
        )
        for position, (key, step) in enumerate(definition.steps.items())
    )


def load_samples() -> None:
    """Publish the sample activities once, so that one which was deleted does not come back."""
    once("sample activities", _publish_samples)


def _publish_samples() -> None:
    for path in sorted(settings.FIXTURES_DIR.glob("*.yaml")):
        if not Activity.objects.filter(slug=slug_for(path.stem)).exists():
            publish(format.read_file(path), slug=slug_for(path.stem))
