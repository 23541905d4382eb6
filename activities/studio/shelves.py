"""The lists on a teacher's start page."""

from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from activities import access, publishing
from activities.models import Activity, Draft, Step
from people.models import User

# A draft with no changes of its own follows the published version, however far behind its text is.
CHANGED_DRAFTS = Draft.objects.filter(
    Q(activity__published=None)
    | ~Q(source=F("activity__published__source")) & (Q(based_on=None) | ~Q(source=F("based_on__source")))
)
LONGEST_SEARCH = 200


@dataclass(frozen=True)
class Shelf:
    title: Promise
    activities: QuerySet[Activity]


def mine(teacher: User) -> QuerySet[Activity]:
    return Activity.objects.filter(access.own_or_shared(teacher), archived=False)


def of(teacher: User, search: str = "") -> dict[str, Shelf]:
    shelves = {
        "mine": (_("Your activities"), mine(teacher)),
        "library": (_("Library"), Activity.objects.filter(access.LIBRARY)),
        "archive": (pgettext_lazy("shelf", "Archive"), access.editable_by(teacher).filter(archived=True)),
    }
    if teacher.is_superuser:
        shelves["everyone"] = (_("All teachers"), access.editable_by(teacher).filter(archived=False))
    words = search[:LONGEST_SEARCH].replace("\0", " ").split()
    found = [Q(title__icontains=word) | Q(description__icontains=word) | Q(slug__icontains=word) for word in words]
    return {key: Shelf(title, _listed(activities.filter(*found))) for key, (title, activities) in shelves.items()}


def _listed(activities: QuerySet[Activity]) -> QuerySet[Activity]:
    steps = Step.objects.filter(section__version=OuterRef("published")).order_by().values("section__version")
    return (
        activities.select_related("owner")
        .annotate(
            steps=Subquery(steps.annotate(count=Count("pk")).values("count")),
            has_scripts=F("published__has_scripts"),
            has_programs=F("published__has_programs"),
            changed=Exists(CHANGED_DRAFTS.filter(activity=OuterRef("pk"))),
            touched=Greatest(Coalesce("draft__saved", "created"), Coalesce("published__created", "created")),
        )
        .order_by("-touched", "-pk")
    )


def changed_draft(activity: Activity) -> Draft | None:
    return CHANGED_DRAFTS.filter(activity=activity).first()


def unpublished(teacher: User) -> list[tuple[Activity, int]]:
    """Their activities with work that students cannot see yet, latest first, each with its number of errors."""
    changed = CHANGED_DRAFTS.filter(activity__in=mine(teacher)).select_related("activity").defer("source")
    drafts = list(changed.order_by("-saved"))
    # Reading a draft is slow, so each is read once after it is saved.
    key = f"draft-errors:{teacher.pk}"
    known = cache.get(key, {})
    unread = Draft.objects.filter(pk__in=[draft.pk for draft in drafts if (draft.pk, draft.saved) not in known])
    known |= {(draft.pk, draft.saved): len(publishing.read(draft.source).errors) for draft in unread.iterator(20)}
    errors = {stamp: known[stamp] for draft in drafts if (stamp := (draft.pk, draft.saved)) in known}
    cache.set(key, errors, None)
    return [(draft.activity, errors.get((draft.pk, draft.saved), 0)) for draft in drafts]
