"""The heat map: a class's students by a course's skills."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mastery.knowledge import place
from mastery.models import Completion, Mastery, Offering, Skill
from people.models import Enrolment
from rooms.results.ordering import naturally

# Each place's sign and name, in the order of a skill's bar.
PLACES = {
    "knows": ("✓", gettext_lazy("Knows")),
    "learning": ("◐", gettext_lazy("Learning")),
    "thinks": ("!", gettext_lazy("Only thinks they know")),
    "unasked": ("·", gettext_lazy("Not asked yet")),
}
WEAKEST_FIRST = ["thinks", "learning", "unasked", "knows"]
MOST_ROWS, FEWEST_ROWS, CELLS_A_PAGE = 40, 5, 800


class Share(NamedTuple):
    """One place's part of a bar that is 100 wide."""

    place: str
    sign: str
    name: str
    students: int
    start: str
    width: str


class Cell(NamedTuple):
    place: str
    sign: str
    tally: str
    flagged: bool
    told: str
    href: str


@dataclass(frozen=True)
class Row:
    name: str
    href: str
    cells: list[Cell]
    known: int
    begun: bool
    completed: bool
    provisional: int


class HeatMap:
    def __init__(self, offering: Offering) -> None:
        self.offering = offering
        self.skills: list[Skill] = list(offering.course.skills.filter(archived=False))
        enrolled = Enrolment.objects.filter(school_class=offering.school_class_id, status=Enrolment.Status.ACTIVE)
        people = enrolled.values_list("student", "student__name", "student__username")
        self.names = {pk: name or username for pk, name, username in people}
        students = enrolled.values("student")
        self.masteries: QuerySet[Mastery] = Mastery.objects.filter(skill__in=self.skills, learner__in=students)
        completions = Completion.objects.filter(course=offering.course_id, withdrawn=False, learner__in=students)
        self.completed = set(completions.values_list("learner", flat=True))

    @property
    def page_size(self) -> int:
        return max(FEWEST_ROWS, min(MOST_ROWS, CELLS_A_PAGE // max(1, len(self.skills))))

    def unasked(self) -> int:
        """How many students have given no answer that counts."""
        return len(self.names) - self.masteries.filter(answers__gt=0).values("learner").distinct().count()

    def summaries(self) -> list[tuple[Skill, list[Share]]]:
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        for skill, state, mistaken, number in self.masteries.values_list("skill", "state", "mistaken").annotate(
            Count("pk")
        ):
            counts[skill][place(state, mistaken)] += number
        return [(skill, _shares(counts[skill.pk], len(self.names))) for skill in self.skills]

    def students(self, search: str, order: str) -> list[int]:
        """`order` is "known", a skill's id for its weakest first, or anything else for names."""
        found = [pk for pk, name in self.names.items() if search.casefold() in name.casefold()]
        found.sort(key=lambda pk: (naturally(self.names[pk]), pk))
        if order == "known":
            known = dict(self.masteries.filter(state="mastered").values_list("learner").annotate(Count("pk")))
            found.sort(key=lambda pk: known.get(pk, 0))
        elif order in {str(skill.pk) for skill in self.skills}:
            states = self.masteries.filter(skill=int(order)).values_list("learner", "state", "mistaken", "estimate")
            ranks = {pk: (WEAKEST_FIRST.index(place(state, wrong)), m) for pk, state, wrong, m in states}
            found.sort(key=lambda pk: ranks.get(pk, (WEAKEST_FIRST.index("unasked"), 0.0)))
        return found

    def rows(self, students: Sequence[int], provisional: dict[int, int]) -> list[Row]:
        stored = Mastery.objects.filter(skill__in=self.skills, learner__in=students)
        fields = ("learner", "skill", "state", "mistaken", "flagged", "answers", "failures")
        states = {(found[0], found[1]): found[2:] for found in stored.values_list(*fields)}
        places = {key: (sign, str(name)) for key, (sign, name) in PLACES.items()}
        right, needs_help = _("%(right)d of %(answers)d right"), _("Stuck")

        def cell(student: int, skill: Skill, page: str) -> Cell:
            blank = ("not_started", False, False, 0, 0)
            state, mistaken, flagged, answers, failures = states.get((student, skill.pk), blank)
            sign, name = places[where := place(state, mistaken)]
            told = [name, right % {"right": answers - failures, "answers": answers}] if answers else [name]
            tally = f"{answers - failures}/{answers}" if answers else ""
            # Reversing an address for each cell took longer than the page's queries.
            return Cell(
                where, sign, tally, flagged, ", ".join(told + [needs_help] * flagged), f"{page}skills/{skill.pk}/"
            )

        rows = []
        for pk in students:
            page = reverse("student-course", args=[self.offering.pk, pk])
            cells = [cell(pk, skill, page) for skill in self.skills]
            known, begun = sum(each.place == "knows" for each in cells), any(each.tally for each in cells)
            rows.append(Row(self.names[pk], page, cells, known, begun, pk in self.completed, provisional.get(pk, 0)))
        return rows


def _shares(counts: Counter[str], students: int) -> list[Share]:
    counts["unasked"] += students - counts.total()
    shares, start = [], 0.0
    for key, (sign, name) in PLACES.items():
        width = 100 * counts[key] / max(1, students)
        shares.append(Share(key, sign, str(name), counts[key], f"{start:.2f}", f"{width:.2f}"))
        start += width
    return shares
