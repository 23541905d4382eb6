"""A student's courses in brief, for their home page."""

from typing import NamedTuple

from django.db.models import Count
from django.utils import timezone

from mastery.models import Offering, Skill
from people.models import User
from rooms.courses.access import offerings_for


class Progress(NamedTuple):
    offering: Offering
    skills: int
    mastered: int
    completed: bool

    @property
    def overdue(self) -> bool:
        return not self.completed and self.offering.due is not None and self.offering.due < timezone.now()


def of(student: User) -> list[Progress]:
    """Unfinished courses first, and of those the soonest due."""
    set_for_them = offerings_for(student).filter(school_class__private=False)
    offerings = list(set_for_them.select_related("course", "school_class").defer("course__draft"))
    if not offerings:
        return []
    skills = Skill.objects.filter(course__in=[each.course_id for each in offerings], archived=False).order_by()
    mastered = skills.filter(masteries__learner=student, masteries__state="mastered")
    total, known = (dict(each.values_list("course").annotate(Count("pk"))) for each in (skills, mastered))
    done = set(student.completions.filter(withdrawn=False).values_list("course", flat=True))
    offerings.sort(key=lambda each: (each.course_id in done, each.due is None, each.due, -each.pk))
    return [
        Progress(each, total.get(each.course_id, 0), known.get(each.course_id, 0), each.course_id in done)
        for each in offerings
    ]
