"""Completing a course. It is stored when it is earned, and only a correction takes it back."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from mastery import knowledge, records
from mastery.definition import Outline
from mastery.models import Completion, Course, CourseVersion, Mastery, Offering
from people.models import Enrolment, User
from rooms.models import Assignment, Membership, Run
from rooms.results.rows import Row, rows_of


class Needs(NamedTuple):
    """What one version of a course asks for."""

    version: CourseVersion
    skills: list[str]  # The keys of the critical ones.
    activities: dict[str, int | None]  # The pass mark of each required one, by slug.


def passed(row: Row) -> bool:
    """Whether a required activity is passed: it ended, and met the pass mark if there is one."""
    return row.surely_passed


def after_run(run: Run) -> None:
    """Call it in the transaction that may have ended a run, once its answer is stored."""
    if run.status == Run.Status.COMPLETED and run.room.assignment:
        _award_all(run.room.assignment, run.room.memberships.all())


def after_change(assignment: Assignment) -> None:
    """A lower pass mark, or another run counting, may be all that somebody lacked."""
    _award_all(assignment, Membership.objects.filter(room__assignment=assignment))


def _award_all(assignment: Assignment, memberships: QuerySet[Membership]) -> None:
    if assignment.school_class_id and (offerings := offerings_using(assignment)):
        members = list(memberships.values_list("user", flat=True))
        records.hold(members)
        for offering in offerings:
            award(offering.course, offering.school_class_id, members)


def offerings_using(assignment: Assignment) -> list[Offering]:
    return list(
        assignment.offerings.filter(school_class=assignment.school_class_id).select_related("course__published")
    )


def award(course: Course, class_id: int, learner_ids: Collection[int]) -> None:
    """Record or restore the completion of any of these learners, who are held, that has earned it."""
    if not (learner_ids and course.published):
        return
    done = Completion.objects.filter(course=course, withdrawn=False).values("learner")
    enrolled = Enrolment.objects.filter(school_class=class_id, student__in=learner_ids).exclude(student__in=done)
    enrolled = enrolled.filter(school_class__private=False)  # No teacher has checked a course that is taken alone.
    if not (learners := list(enrolled.exclude(status=Enrolment.Status.WAITING).values_list("student", flat=True))):
        return
    found = Completion.objects.filter(course=course, learner__in=learners).select_related("version")
    withdrawn = {each.learner_id: each for each in found}
    now, work = _needs(course, course.published), _Work(course, learners)
    earned = []
    for learner in learners:
        old = withdrawn.get(learner)
        for needs in [_needs(course, old.version), now] if old else [now]:
            if when := work.completed(learner, needs):
                terms = {"version": needs.version, "completed": when, "withdrawn": False}
                if old:  # It keeps its number.
                    Completion.objects.filter(pk=old.pk).update(**terms)
                else:
                    earned.append(Completion(learner_id=learner, course=course, school_class_id=class_id, **terms))
                break
    Completion.objects.bulk_create(earned)


def reconsider(course: Course, learner_id: int, skill_ids: Iterable[int], activity: str = "") -> None:
    """Withdraw a completion if a correction to these skills, or to this activity, took away something it needed.

    It is judged by its own version and on those points alone, so that no edit to the course can cost it.
    """
    standing = Completion.objects.filter(course=course, learner=learner_id, withdrawn=False)
    if not (completion := standing.select_related("version").first()):
        return
    needs, work = _needs(course, completion.version), _Work(course, [learner_id])
    touched = course.skills.filter(pk__in=skill_ids, key__in=needs.skills).values_list("key", flat=True)
    lost_skill = any((learner_id, key) not in work.mastered for key in touched)
    if lost_skill or (activity in needs.activities and not work.passed_at(learner_id, activity, needs)):
        standing.update(withdrawn=True)


def _needs(course: Course, version: CourseVersion) -> Needs:
    if version.pk == course.published_id:
        skills = course.skills.filter(criticality="critical", archived=False).values_list("key", flat=True)
        parts = course.parts.filter(required=True).values_list("activity__slug", "pass_mark")
        return Needs(version, list(skills), dict(parts))
    outline = Outline.model_validate(version.outline)
    return Needs(
        version,
        [skill.id for skill in outline.skills if skill.criticality == "critical" and not skill.archived],
        {entry.slug: entry.pass_mark for entry in outline.activities if entry.required},
    )


class _Work:
    """What some learners have done in a course, in any of their classes."""

    def __init__(self, course: Course, learners: list[int]) -> None:
        self.course, self.learners = course, learners
        found = Mastery.objects.filter(learner__in=learners, skill__course=course, state="mastered")
        self.mastered = {(who, key): at for who, key, at in found.values_list("learner", "skill__key", "mastered_at")}
        self._rows: dict[tuple[int, str], list[Row]] | None = None

    def completed(self, learner: int, needs: Needs) -> datetime | None:
        """When the last thing that was needed was done."""
        skills = [self.mastered.get((learner, key)) for key in needs.skills]
        if not all(skills):
            return None  # Before the runs are read, which is the costly part.
        activities = [self.passed_at(learner, slug, needs) for slug in needs.activities]
        if not knowledge.is_complete([bool(at) for at in skills], [bool(at) for at in activities]):
            return None
        # Where an edit is what completed it, the date is the edit's.
        edited = needs.version.created if needs.version.number > 1 else None
        return max(at for at in [*skills, *activities, edited] if at)

    def passed_at(self, learner: int, slug: str, needs: Needs) -> datetime | None:
        current = needs.version.pk == self.course.published_id
        rows = [row for row in self.rows()[learner, slug] if self._passed(row, current, needs.activities[slug])]
        return min((row.result.finished for row in rows if row.result.finished), default=None)

    @staticmethod
    def _passed(row: Row, current: bool, pass_mark: int | None) -> bool:
        return passed(row) if current else row.meets(pass_mark)

    def rows(self) -> dict[tuple[int, str], list[Row]]:
        if self._rows is None:
            classes = Enrolment.objects.filter(student__in=self.learners).values("school_class")
            theirs = Q(offerings__course=self.course, school_class__in=classes)
            assignments = Assignment.objects.filter(theirs).select_related("activity")
            alone = User(pk=self.learners[0]) if len(self.learners) == 1 else None
            self._rows = defaultdict(list)
            for row in rows_of(assignments, alone, pooled=False):
                self._rows[row.learner_id, row.assignment.activity.slug].append(row)
        return self._rows
