"""An activity's draft. Every change names the revision that it was made to, so nobody overwrites another unawares."""

from collections.abc import Mapping
from functools import lru_cache

from django.db import transaction
from django.utils import timezone

from activities import format, publishing
from activities.models import Activity, Draft, Step, Version
from people.models import User


class Conflict(Exception):
    """Somebody has saved since that revision."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(f"The draft is now at revision {draft.revision}.")
        self.draft = draft


class PublishedMeanwhile(Exception):
    """A version was published, by upload or command, that this draft does not start from."""


@lru_cache(maxsize=16)
def read(source: str) -> format.Reading:
    """Each of the editor's panels asks about the same text in turn."""
    return publishing.read(source)


def title_in(source: str) -> str:
    sketch = read(source).sketch
    return (sketch.name if sketch.sections else sketch.title) if sketch else ""


@transaction.atomic
def create(source: str, owner: User, title: str = "") -> Activity:
    """A new activity that is only a draft. `title` stands in when the text has none that can be read."""
    title = title_in(source) or title
    activity = Activity.objects.create(slug=publishing.free_slug(title), title=title, owner=owner)
    Draft.objects.create(activity=activity, source=source, editor=owner)
    return activity


def of(activity: Activity) -> Draft:
    """The draft. One with no changes of its own follows the published version."""
    published = activity.published
    fresh = {"source": published.source if published else "", "based_on": published}
    draft, _new = Draft.objects.select_related("based_on", "editor").get_or_create(activity=activity, defaults=fresh)
    draft.activity = activity
    if draft.based_on != published and draft.based_on and draft.source == draft.based_on.source:
        Draft.objects.filter(pk=draft.pk, revision=draft.revision).update(
            revision=draft.revision + 1, origins={}, editor=published and published.author, **fresh
        )
        draft.refresh_from_db()
    return draft


def at(activity: Activity, revision: int) -> Draft:
    """The draft, if it is as its editor last saw it."""
    draft = of(activity)
    if draft.revision != revision:
        raise Conflict(draft)
    return draft


def has_changes(draft: Draft) -> bool:
    published = draft.activity.published
    return published is None or published.source != draft.source


@transaction.atomic
def save(draft: Draft, source: str, editor: User, renames: Mapping[str, str] | None = None) -> Draft:
    """`renames` gives the new key of each step that this change renames or moves."""
    renames = renames or {}
    origins = {key: origin for key, origin in draft.origins.items() if key not in renames}
    origins |= {new: draft.origins.get(old, old) for old, new in renames.items()}
    _change(draft, source=source, origins=origins, editor=editor)
    if not draft.activity.published_id and (title := title_in(source)):
        Activity.objects.filter(pk=draft.pk, published=None).update(title=title)
    return draft


def restore(draft: Draft, version: Version, editor: User) -> Draft:
    """Put an earlier version's text in the draft. Steps renamed since then keep their results."""
    published = draft.activity.published
    then, now = (
        dict(Step.objects.filter(section__version=each).values_list("identity", "key")) for each in (version, published)
    )
    origins = {key: now[identity] for identity, key in then.items() if now.get(identity, key) != key}
    return _change(draft, source=version.source, origins=origins, based_on=published, editor=editor)


@transaction.atomic
def publish(draft: Draft, author: User, *, over_newer: bool = False) -> Version:
    activity = Activity.objects.select_for_update().get(pk=draft.pk)
    if activity.published_id != draft.based_on_id and not over_newer:
        raise PublishedMeanwhile
    version = publishing.publish(read(draft.source), owner=author, activity=activity, origins=draft.origins)
    _change(draft, based_on=version, origins={}, editor=author)
    draft.activity = version.activity
    return version


def _change(draft: Draft, **changes: object) -> Draft:
    changes |= {"revision": draft.revision + 1, "saved": timezone.now()}
    if not Draft.objects.filter(pk=draft.pk, revision=draft.revision).update(**changes):
        raise Conflict(Draft.objects.get(pk=draft.pk))
    for field, value in changes.items():
        setattr(draft, field, value)
    return draft
