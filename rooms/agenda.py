"""What a student has to do, and has done."""

from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import User
from rooms.access import assignments_set_for, memberships_of
from rooms.courses.access import offerings_for
from rooms.courses.offering import assignments_of
from rooms.models import Assignment
from rooms.results.rows import Row, rows_of
from rooms.results.rule import COMPLETED


class Entry(NamedTuple):
    row: Row
    too_late: bool  # No more work is taken.


def of(student: User) -> list[tuple[str, str, list[Entry]]]:
    """Each list's key, heading and entries, the most pressing first. Empty lists are left out."""
    joined = Q(pk__in=memberships_of(student).values("room__assignment"))
    removed = student.memberships.filter(removed=True, room__assignment__isnull=False).values("room__assignment")
    still_set = assignments_set_for(student).filter(closed=False, activity__archived=False)
    mine = Assignment.objects.filter(joined | Q(pk__in=still_set)).exclude(school_class__archived=True)
    # A course's page lists its activities, so only one with a date or a gathering of its own is repeated here.
    in_step = Q(due=None) | Q(pk__in=Assignment.objects.filter(offerings__due=F("due")).values("pk"))
    mine = mine.exclude(pk__in=assignments_of(offerings_for(student)).filter(in_step, mode=Assignment.Mode.OWN))
    rows = rows_of(mine.exclude(pk__in=removed).select_related("activity", "school_class"), student, pooled=False)
    rows.sort(key=lambda row: (row.terms.due is None, row.terms.due, -row.assignment.pk))
    headings = {"overdue": _("Overdue"), "due": _("To do"), "upcoming": _("Coming up"), "done": _("Done")}
    lists: dict[str, list[Entry]] = {key: [] for key in headings}
    for row in rows:
        lists[_place(row)].append(Entry(row, row.assignment.refuses_after(row.terms.due)))
    lists["done"].sort(key=lambda entry: -entry.row.assignment.pk)
    return [(key, headings[key], entries) for key, entries in lists.items() if entries]


def _place(row: Row) -> str:
    assignment = row.assignment
    over = not row.playing and (row.standing.runs_left == 0 or assignment.closed or (assignment.shared and row.latest))
    if row.terms.excused or over or (row.result.status == COMPLETED and not row.playing):
        return "done"
    if not row.playing and assignment.opens and assignment.opens > timezone.now():
        return "upcoming"
    return "overdue" if row.overdue else "due"
