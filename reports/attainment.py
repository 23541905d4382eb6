"""What learners have mastered and completed in some courses, loaded once for all of a report's rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from mastery.models import Completion, Item, Mastery, Offering, Skill
from rooms.results.records import Students


class Certificate(NamedTuple):
    completed: datetime
    version: int
    number: int


class Tally(NamedTuple):
    """Some skills of one learner. Each is under exactly one heading."""

    mastered: int = 0
    learning: int = 0
    unasked: int = 0

    @property
    def total(self) -> int:
        return sum(self)


def certificates(courses: Collection[int], students: Students) -> dict[tuple[int, int], Certificate]:
    """By course and learner."""
    found = Completion.objects.filter(course__in=courses, withdrawn=False)
    found = found if students is None else found.filter(learner__in=students)
    values = found.values_list("course", "learner", "completed", "version__number", "pk")
    return {(course, learner): Certificate(at, version, pk) for course, learner, at, version, pk in values}


def masteries(courses: Collection[int], students: Students) -> QuerySet[Mastery]:
    """Those with evidence behind them. A level that a learner only declared is not a question asked."""
    found = Mastery.objects.filter(skill__course__in=courses, skill__archived=False, answers__gt=0)
    return found if students is None else found.filter(learner__in=students)


class Attainment:
    def __init__(self, offerings: Iterable[Offering], students: Students) -> None:
        self.courses = {offering.course_id for offering in offerings}
        self.skills: dict[int, list[Skill]] = defaultdict(list)
        for skill in Skill.objects.filter(course__in=self.courses, archived=False):
            self.skills[skill.course_id].append(skill)
        self.asked: dict[int, set[int]] = defaultdict(set)
        self.mastered: dict[int, set[int]] = defaultdict(set)
        for learner, skill_id, state in masteries(self.courses, students).values_list("learner", "skill", "state"):
            self.asked[learner].add(skill_id)
            if state == "mastered":
                self.mastered[learner].add(skill_id)

    def tally(self, learner: int, skills: set[int]) -> Tally:
        mastered, asked = len(skills & self.mastered[learner]), len(skills & self.asked[learner])
        return Tally(mastered, asked - mastered, len(skills) - asked)

    def skills_by_activity(self) -> dict[tuple[int, int], set[int]]:
        """The skills that an activity asks about, by course and activity."""
        items = Item.objects.filter(course__in=self.courses, retired=False, skill__archived=False)
        found = defaultdict(set)
        for course, activity, skill in items.values_list("course", "step__section__version__activity", "skill"):
            found[course, activity].add(skill)
        return found
