"""Who needs a teacher's help, and on what."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone

from mastery.models import Completion, Mastery, Offering, Skill
from people.models import Enrolment
from rooms.courses.offering import assignments_of
from rooms.models import Allowance
from rooms.results.ordering import naturally

MANY_FAILURES = 3
STUCK, MISTAKEN, FAILING = "stuck", "mistaken", "failing"
URGENCY = [STUCK, MISTAKEN, FAILING]
SKILLS_SHOWN = 3


class Trouble(NamedTuple):
    reason: str
    skill: int
    title: str
    failures: int
    answers: int


@dataclass
class Need:
    student: int
    name: str
    troubles: list[Trouble] = field(default_factory=list)
    overdue: bool = False

    @property
    def urgency(self) -> tuple[int, ...]:
        reasons = [trouble.reason for trouble in self.troubles]
        return (*map(reasons.count, URGENCY), self.overdue)

    @property
    def worst(self) -> list[Trouble]:
        return sorted(self.troubles, key=lambda each: (URGENCY.index(each.reason), -each.failures))[:SKILLS_SHOWN]

    @property
    def more(self) -> int:
        return max(0, len(self.troubles) - SKILLS_SHOWN)


def needs_in(offerings: Collection[Offering]) -> dict[int, list[Need]]:
    """By offering, the most urgent first, in a fixed number of queries."""
    classes, courses = {each.school_class_id for each in offerings}, {each.course_id for each in offerings}
    enrolled = Enrolment.objects.filter(school_class__in=classes, status=Enrolment.Status.ACTIVE)
    rolls: dict[int, dict[int, str]] = defaultdict(dict)
    for school_class, pk, name, username in enrolled.values_list(
        "school_class", "student", "student__name", "student__username"
    ):
        rolls[school_class][pk] = name or username

    skills = Skill.objects.filter(course__in=courses, archived=False).values_list("pk", "course", "title")
    titles = {pk: (course, title) for pk, course, title in skills}
    failing = Q(failures__gte=MANY_FAILURES, answers__lte=2 * F("failures"))
    troubled = Mastery.objects.filter(
        Q(flagged=True) | ~Q(state="mastered") & (Q(mistaken=True) | failing),
        skill__in=titles,
        learner__in=enrolled.values("student"),
    )
    troubles: dict[tuple[int, int], list[Trouble]] = defaultdict(list)
    for learner, skill, flagged, mistaken, failures, answers in troubled.order_by("skill").values_list(
        "learner", "skill", "flagged", "mistaken", "failures", "answers"
    ):
        course, title = titles[skill]
        reason = STUCK if flagged else MISTAKEN if mistaken else FAILING
        troubles[course, learner].append(Trouble(reason, skill, title, failures, answers))

    now = timezone.now()
    late = [each for each in offerings if each.due and each.due < now]
    # More time for one of a course's activities is more time for the course.
    allowances = Allowance.objects.filter(assignment__in=assignments_of(late), due__gte=now)
    extended = set(allowances.values_list("assignment__offerings", "student")) if late else set()
    completions = Completion.objects.filter(course__in=courses, withdrawn=False, learner__in=enrolled.values("student"))
    completed = set(completions.values_list("course", "learner")) if late else set()
    found = {}
    for offering in offerings:
        needs, is_late = [], offering in late
        for pk, name in rolls[offering.school_class_id].items():
            key = (offering.course_id, pk)
            overdue = is_late and key not in completed and (offering.pk, pk) not in extended
            if overdue or key in troubles:
                needs.append(Need(pk, name, troubles.get(key, []), overdue))
        needs.sort(key=lambda need: (naturally(need.name), need.student))
        found[offering.pk] = sorted(needs, key=lambda need: need.urgency, reverse=True)
    return found
