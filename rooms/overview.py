"""How a teacher's students are getting on, for the start page."""

from datetime import timedelta
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from mastery.models import Offering
from people.models import Enrolment, User
from rooms.access import assignments_taught_by
from rooms.models import Answer, Assignment, Run

LONG_WAIT = timedelta(minutes=1)
RECENT = timedelta(days=7)


def with_counts(links: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """In order, with how many students joined each, and how many of them have finished a run."""
    completed = Q(rooms__runs__status=Run.Status.COMPLETED)
    return _in_order(links).annotate(
        joined=Count("rooms__memberships", distinct=True),
        finished=Count("rooms__memberships", filter=completed, distinct=True),
    )


def _in_order(links: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Latest first, but a course's lessons stay together, in the course's own order."""
    its_course = Offering.objects.filter(assignments=OuterRef("pk"), course__parts__activity=OuterRef("activity"))
    first = its_course.order_by("pk")[:1]
    when = Coalesce(Subquery(first.values("created")), "created")
    return links.order_by(when.desc(), Subquery(first.values("course__parts__position")).asc(), "-pk")


def links_of(teacher: User) -> QuerySet[Assignment]:
    """Their own and their classes', and for an administrator those made by command as well."""
    theirs = Q(teacher=teacher) | Q(teacher=None) | Q(school_class__in=teacher.classes_taught.all())
    return assignments_taught_by(teacher).filter(theirs)


def classes_of(teacher: User) -> QuerySet[Any]:
    """With how many students each has, and how many wait to be let in."""
    return (
        teacher.classes_taught.filter(archived=False)
        .annotate(
            size=Count("enrolments", filter=Q(enrolments__status=Enrolment.Status.ACTIVE)),
            waiting=Count("enrolments", filter=Q(enrolments__status=Enrolment.Status.WAITING)),
        )
        .order_by("name")
    )


def open_links(teacher: User) -> QuerySet[Assignment]:
    return links_of(teacher).filter(closed=False, activity__archived=False).exclude(school_class__archived=True)


def page_of(links: QuerySet[Assignment], size: int, number: str | None) -> Page:
    """Students are counted for the page's links alone."""
    page: Page = Paginator(_in_order(links).values_list("pk", flat=True), size).get_page(number)
    page.object_list = with_counts(links.filter(pk__in=list(page)).select_related("activity", "school_class"))
    return page


def stuck_answers(teacher: User) -> list[dict[str, Any]]:
    """For each link, the answers that have waited long, and those that failed lately and were not sent again."""
    now = timezone.now()
    resent = Answer.objects.filter(run=OuterRef("run"), author=OuterRef("author"), seen=OuterRef("seen"))
    waiting = Q(status=Answer.Status.WAITING, created__lt=now - LONG_WAIT)
    failed = Q(status=Answer.Status.FAILED, created__gt=now - RECENT)
    rows = (
        Answer.objects.filter(run__room__assignment__in=links_of(teacher))
        .filter(waiting | failed & ~Exists(resent.exclude(status=Answer.Status.FAILED)))
        .values(code=F("run__room__assignment__code"), title=F("run__room__assignment__activity__title"))
        .annotate(waiting=Count("pk", filter=waiting), failed=Count("pk", filter=failed))
        .annotate(cause=Max("fault"), latest=Max("created"))
        .order_by("-latest")
    )
    return [dict(row) for row in rows]
