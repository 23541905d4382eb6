"""The course report's rows: one for each learner and course set for their class."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from mastery.models import Completion, Offering, Part
from people.models import Enrolment
from reports.attainment import Attainment, Certificate, Tally, certificates, masteries
from reports.selection import Selection
from reports.tables import Cell, in_batches
from rooms.courses.completing import passed
from rooms.courses.offering import assignments_of
from rooms.models import Allowance, Answer, Membership
from rooms.results.ordering import naturally
from rooms.results.records import Students
from rooms.results.rows import Row, unnamed_rows
from rooms.results.rule import COMPLETED, IN_PROGRESS, NOT_STARTED

CLASSES_AT_ONCE = 10  # Each brings all its runs in the course into memory.


@dataclass(slots=True)
class Progress:
    skills: Tally
    critical: Tally
    activities: int = 0
    ended: int = 0
    succeeded: int = 0
    passed: int = 0
    required: int = 0
    required_passed: int = 0
    provisional: int = 0

    def add(self, tries: list[Row], required: bool) -> None:
        """One activity, which may have been set more than once."""
        ended = succeeded = won = False
        for each in tries:
            result = each.standing.result
            ended |= result.status == COMPLETED
            succeeded |= result.succeeded
            won |= passed(each)
            self.provisional += result.provisional
        self.activities += 1
        self.ended += ended
        self.succeeded += succeeded
        self.passed += won
        self.required += required
        self.required_passed += required and won


@dataclass(slots=True)
class CourseRow:
    offering: Offering
    learner_id: int
    learner: str
    number: str
    details: dict[str, str]
    certificate: Certificate | None
    due: datetime | None
    status: str = NOT_STARTED
    overdue: bool = False

    @property
    def who(self) -> list[Cell]:
        """The cells that the courses and skills sheets begin with."""
        return [self.learner, self.learner_id, self.number, self.offering.school_class.name, self.offering.course.title]

    @property
    def completed(self) -> datetime | None:
        return self.certificate.completed if self.certificate else None

    @property
    def late(self) -> bool:
        return bool(self.due and self.completed and self.completed > self.due)


def course_rows(selection: Selection) -> list[CourseRow]:
    """By course, then name. These need no scores, so that a page can sum up thousands; `progress_of` has the rest."""
    rows = _listed(selection)
    _judge(rows, selection)
    return [row for row in rows if selection.keeps(row.status, row.overdue, row.completed)]


def page_of(selection: Selection, size: int, number: str) -> tuple[Page, list[CourseRow]]:
    """A page of rows, and all the rows of the courses that reach it. Others are worked out only to filter them."""
    searched = bool(selection.status or selection.period)
    rows = course_rows(selection) if searched else _listed(selection)
    page = Paginator(rows, size).get_page(number)
    courses = {row.offering.course_id for row in page}
    near = [row for row in rows if row.offering.course_id in courses]
    if not searched:
        _judge(near, selection)
    return page, near


def _listed(selection: Selection) -> list[CourseRow]:
    offerings = list(selection.offerings.select_related("course", "school_class"))
    earned = certificates({each.course_id for each in offerings}, selection.students)
    by_class = defaultdict(list)
    for offering in offerings:
        by_class[offering.school_class_id].append(offering)
    # Somebody who has left stays in the record of a course that they completed there.
    completed_there = Completion.objects.filter(learner=OuterRef("student"), school_class=OuterRef("school_class"))
    enrolments = Enrolment.objects.filter(Q(status=Enrolment.Status.ACTIVE) | Exists(completed_there))
    if selection.students is not None:
        enrolments = enrolments.filter(student__in=selection.students)
    people = enrolments.filter(school_class__in=by_class).values_list(
        "school_class", "status", "student", "student__name", "student__username", "student__number", "details"
    )
    rows = [
        CourseRow(each, pk, " ".join(name.split()) or username, number, details, certificate, each.due)
        for school_class, status, pk, name, username, number, details in people
        for each in by_class[school_class]
        if (certificate := earned.get((each.course_id, pk))) or status == Enrolment.Status.ACTIVE
    ]
    titles = {each.pk: (naturally(each.course.title), each.course_id) for each in offerings}
    return sorted(
        rows, key=lambda row: (titles[row.offering.pk], naturally(row.learner), row.learner_id, row.offering.pk)
    )


def with_progress(selection: Selection) -> Iterator[tuple[CourseRow, Progress]]:
    """Every row. Whole classes are read, a few at a time, which is far quicker than naming hundreds of learners."""
    for _course, its_rows in groupby(course_rows(selection), lambda row: row.offering.course_id):
        rows, found = list(its_rows), {}
        attainment = Attainment([rows[0].offering], selection.students)
        for batch in in_batches(sorted({row.offering.id for row in rows}), CLASSES_AT_ONCE):
            some = [row for row in rows if row.offering.id in batch]
            for row, progress in zip(some, progress_of(some, selection.students, attainment), strict=True):
                found[row.offering.id, row.learner_id] = progress
        yield from ((row, found[row.offering.id, row.learner_id]) for row in rows)


def progress_of(rows: Collection[CourseRow], among: Students, attainment: Attainment | None = None) -> list[Progress]:
    """For each of these rows, in a fixed number of queries. `among` must take in all their learners."""
    offerings = {row.offering.id: row.offering for row in rows}
    attained, parts = attainment or Attainment(offerings.values(), among), _parts(offerings.values())
    every = {course: {skill.pk for skill in skills} for course, skills in attained.skills.items()}
    critical = {course: {skill.pk for skill in skills if skill.critical} for course, skills in attained.skills.items()}
    results: dict[tuple[int | None, int, int], list[Row]] = defaultdict(list)
    assignments = assignments_of(Offering.objects.filter(pk__in=offerings))
    for result in unnamed_rows(assignments, pooled=False, among=among):
        results[result.assignment.school_class_id, result.assignment.activity_id, result.learner_id].append(result)

    def progress(row: CourseRow) -> Progress:
        school_class, course, learner = row.offering.school_class_id, row.offering.course_id, row.learner_id
        made = Progress(
            attained.tally(learner, every.get(course, set())), attained.tally(learner, critical.get(course, set()))
        )
        for part in parts[course]:
            made.add(results[school_class, part.activity_id, learner], part.required)
        return made

    return [progress(row) for row in rows]


def _parts(offerings: Collection[Offering]) -> dict[int, list[Part]]:
    parts = defaultdict(list)
    for part in Part.objects.filter(course__in={each.course_id for each in offerings}):
        parts[part.course_id].append(part)
    return parts


def _judge(rows: list[CourseRow], selection: Selection) -> None:
    """Give each its status and due date. More time for one of a course's activities is more time for the course."""
    courses = {row.offering.course_id for row in rows}
    begun = set(masteries(courses, selection.students).values_list("skill__course", "learner").distinct())
    # Answers are many, so they are looked at only for those who have nothing else to show.
    quiet = {
        row.learner_id for row in rows if not (row.certificate or (row.offering.course_id, row.learner_id) in begun)
    }
    assignments = assignments_of(selection.offerings.filter(course__in=courses))
    answered = Exists(Answer.objects.filter(run__room=OuterRef("room"), author=OuterRef("user")))
    members = Membership.objects.filter(answered, user__in=quiet, room__assignment__in=assignments)
    took_part = set(
        members.values_list(
            "room__assignment__school_class", "room__assignment__activity__parts__course", "user"
        ).distinct()
    )
    allowances = Allowance.objects.filter(assignment__in=assignments).exclude(due=None).order_by("due")
    extended = {
        (school_class, course, student): due
        for school_class, course, student, due in allowances.values_list(
            "assignment__school_class", "assignment__activity__parts__course", "student", "due"
        )
    }
    now = timezone.now()
    for row in rows:
        key = (row.offering.school_class_id, row.offering.course_id, row.learner_id)
        if row.certificate:
            row.status = COMPLETED
        elif key[1:] in begun or key in took_part:
            row.status = IN_PROGRESS
        if row.due:
            row.due = max(row.due, extended.get(key) or row.due)
        row.overdue = bool(row.due and not row.certificate and now > row.due)
