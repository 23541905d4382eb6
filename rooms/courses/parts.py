"""A course's activities as one learner finds them."""

from collections import defaultdict
from typing import NamedTuple

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from mastery.models import Item, Offering, Part
from people.models import User
from rooms.courses.completing import passed
from rooms.courses.offering import assignments_of
from rooms.results.rows import Row, rows_of


class Task(NamedTuple):
    part: Part
    row: Row | None  # None if it has not been set for them
    skills: set[int]  # those that it has questions for
    passed: bool
    why_shut: str  # why they can neither begin it nor carry on

    @property
    def title(self) -> str:
        return self.part.activity.title

    @property
    def can_play(self) -> bool:
        return not self.why_shut

    @property
    def playing(self) -> bool:
        return self.row is not None and self.row.playing

    @property
    def played(self) -> bool:
        return self.row is not None and self.row.latest is not None


def tasks_of(offering: Offering, learner: User) -> list[Task]:
    """In the course's order. Where an activity has been set twice, the row that is further on stands for it."""
    assignments = assignments_of(Offering.objects.filter(pk=offering.pk)).select_related("activity")
    rows = defaultdict(list)
    for row in rows_of(assignments, learner, pooled=False):
        rows[row.assignment.activity_id].append(row)
    taught = defaultdict(set)
    items = Item.objects.filter(course=offering.course_id, retired=False)
    for activity, skill in items.values_list("step__section__version__activity", "skill").distinct():
        taught[activity].add(skill)
    removed = set(learner.memberships.filter(removed=True).values_list("room__assignment", flat=True))
    tasks = []
    for part in Part.objects.filter(course=offering.course_id).select_related("activity"):
        skills = taught[part.activity_id]
        found = [Task(part, row, skills, passed(row), _why_shut(row, removed)) for row in rows[part.activity_id]]
        unset = Task(part, None, skills, False, "" if found else _("This activity has not been set for you."))
        tasks.append(max(found, key=lambda task: (task.passed, task.can_play, task.playing), default=unset))
    return tasks


def _why_shut(row: Row, removed: set[int]) -> str:
    """What `assigning.why_not_open` would say, without its queries for each activity."""
    assignment = row.assignment
    if assignment.pk in removed:
        return _("Your teacher has taken you out of this activity.")
    if assignment.refuses_after(row.terms.due):
        return _("The due date has passed. Ask your teacher for more time.")
    if row.playing:
        return ""
    if row.standing.passed and not passed(row):
        return _("Your teacher has still to check one of your answers.")
    if assignment.closed or assignment.activity.archived:
        return _("Your teacher has closed this link.")
    if assignment.opens and timezone.now() < assignment.opens:
        return _("This opens on %s.") % date_format(timezone.localtime(assignment.opens), "l j F, H:i")
    if row.standing.runs_left == 0:
        return _("You have used all your runs. Ask your teacher if you need another.")
    if assignment.shared and row.latest:
        return _("Only your teacher can start it again.")
    return ""
