"""What a report covers: what its reader may see, narrowed by their filters. Pages, files and the command share it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from mastery.models import Offering
from people.access import classes_taught_by
from people.models import Enrolment, SchoolClass, User
from rooms.access import NOT_PRIVATE, assignments_reported_to, assignments_taught_by
from rooms.courses.access import offerings_reported_to
from rooms.courses.offering import assignments_of
from rooms.models import Assignment
from rooms.results.ordering import naturally
from rooms.results.rule import CANCELLED, COMPLETED, IN_PROGRESS, NOT_STARTED

OVERDUE = "overdue"
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2999, 12, 31)
STATUS_LABELS = {
    COMPLETED: _("completed"),
    IN_PROGRESS: _("in progress"),
    CANCELLED: _("cancelled"),
    NOT_STARTED: _("not started"),
}


@dataclass
class Selection:
    reader: User | None = None  # None for the command, which sees what an administrator does
    course: str = ""
    activity: str = ""
    classes: Collection[int] | None = None
    learner: str = ""
    roster: str = ""  # HEADING=VALUE
    status: str = ""
    since: date | None = None
    until: date | None = None

    @cached_property
    def offerings(self) -> QuerySet[Offering]:
        found = offerings_reported_to(self.reader) if self.reader else Offering.objects.filter(NOT_PRIVATE)
        if self.classes is not None:
            found = found.filter(school_class__in=self.classes)
        if self.activity:
            found = found.filter(course__parts__activity__slug=self.activity)
        return found.filter(course__slug=self.course) if self.course else found

    @cached_property
    def assignments(self) -> QuerySet[Assignment]:
        found = assignments_reported_to(self.reader) if self.reader else Assignment.objects.filter(NOT_PRIVATE)
        if self.classes is not None:
            found = found.filter(school_class__in=self.classes)
        if self.course:
            found = found.filter(pk__in=assignments_of(self.offerings))
        return found.filter(activity__slug=self.activity) if self.activity else found

    @cached_property
    def rosters(self) -> list[tuple[int, dict[str, str]]]:
        """Each student's extra columns, in the classes covered."""
        covered = Q(school_class__in=self.assignments.values("school_class"))
        covered |= Q(school_class__in=self.offerings.values("school_class"))
        return list(Enrolment.objects.filter(covered).exclude(details={}).values_list("student", "details"))

    @cached_property
    def roster_values(self) -> dict[str, list[str]]:
        """The headings of the rosters' extra columns, each with the values found under it."""
        found = defaultdict(set)
        for _student, details in self.rosters:
            for heading, value in details.items():
                found[heading].add(str(value))
        return {heading: sorted(found[heading] - {""}, key=naturally) for heading in sorted(found)}

    @cached_property
    def students(self) -> QuerySet[User] | None:
        """None for everyone."""
        if not (self.learner or self.roster):
            return None
        found = User.objects.all()
        if self.roster:
            pairs = ((student, pair) for student, details in self.rosters for pair in details.items())
            found = found.filter(pk__in={student for student, pair in pairs if "{}={}".format(*pair) == self.roster})
        if self.learner.startswith("#") and self.learner[1:].isdecimal() and len(self.learner) < 19:
            return found.filter(pk=int(self.learner[1:]))
        if self.learner:
            named = Q(name__icontains=self.learner) | Q(name="", username__icontains=self.learner)
            found = found.filter(named | Q(number=self.learner))
        return found

    @cached_property
    def period(self) -> tuple[datetime, datetime] | None:
        """Whole days in the site's time zone, both ends included."""
        if not (self.since or self.until):
            return None
        zone = timezone.get_current_timezone()
        since, until = self.since or FIRST_DAY, self.until or LAST_DAY
        return datetime.combine(since, time.min, zone), datetime.combine(until, time.max, zone)

    def within(self, moment: datetime | None) -> bool:
        return not self.period or (moment is not None and self.period[0] <= moment <= self.period[1])

    def keeps(self, status: str, overdue: bool, finished: datetime | None) -> bool:
        wanted = overdue if self.status == OVERDUE else self.status in ("", status)
        return wanted and self.within(finished)

    def taught(self) -> tuple[QuerySet[Assignment], QuerySet[SchoolClass]]:
        """Where the reader may read what students wrote."""
        if self.reader is None:
            return Assignment.objects.all(), SchoolClass.objects.all()
        return assignments_taught_by(self.reader), classes_taught_by(self.reader)

    def logged(self) -> str:
        """For the audit log, whose text never names a person."""
        parts = [
            self.activity,
            self.course and f"course {self.course}",
            self.status,
            self.since and f"from {self.since}",
            self.until and f"to {self.until}",
            "some learners" if self.learner or self.roster else "",
        ]
        return " ".join(part for part in parts if part)
