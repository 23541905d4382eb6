"""Setting a course for a class, which gives the class an assignment for each of its activities."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mastery.models import Course, Offering, Part
from people import audit
from people.models import SchoolClass, User
from rooms import assigning, events
from rooms.access import Refused
from rooms.courses import evidence
from rooms.models import Assignment, Room


def assignments_of(offerings: Iterable[Offering] | QuerySet[Offering]) -> QuerySet[Assignment]:
    """One for each activity that is now in each offering's course. Two offerings may share one."""
    links = Assignment.offerings.through.objects.filter(
        offering__in=offerings,
        offering__school_class=F("assignment__school_class"),
        offering__course__parts__activity=F("assignment__activity"),
    )
    return Assignment.objects.filter(pk__in=links.values("assignment"))


@transaction.atomic
def offer(course: Course, school_class: SchoolClass, teacher: User, due: datetime | None = None) -> Offering:
    """Setting it for the same class again opens it again, with the new date."""
    course = Course.objects.select_for_update(no_key=True).get(pk=course.pk)  # So that no new version is missed.
    if course.archived:
        raise Refused(_("This course is archived, so it cannot be set."))
    if course.published_id is None:
        raise Refused(_("This course is only a draft. Publish it first."))
    if school_class.archived:
        raise Refused(_("That class is archived."))
    offering, new = Offering.objects.get_or_create(
        course=course, school_class=school_class, defaults={"teacher": teacher, "due": due}
    )
    if new:
        _audit(teacher, gettext_noop("Set a course for a class"), offering)
    else:
        if offering.closed:
            close(offering, teacher, False)
        if due:
            change_due(offering, teacher, due)
    give_assignments(offering)
    evidence.rebuild(course, school_class)
    return offering


@transaction.atomic
def change_due(offering: Offering, teacher: User, due: datetime | None) -> None:
    """An assignment that has a date of its own keeps it."""
    assignments_of([offering]).filter(due=offering.due).update(due=due)
    offering.due = due
    offering.save(update_fields=["due"])
    _audit(teacher, gettext_noop("Changed a course's due date"), offering)
    _recheck(offering)


@transaction.atomic
def close(offering: Offering, teacher: User, closed: bool = True) -> None:
    """Its assignments follow, but for any that another open course uses."""
    offering.closed = closed
    offering.save(update_fields=["closed"])
    assignments = assignments_of([offering])
    if closed:
        assignments = assignments.exclude(pk__in=assignments_of(Offering.objects.filter(closed=False)))
    assignments.update(closed=closed)
    _audit(teacher, gettext_noop("Closed a course") if closed else gettext_noop("Reopened a course"), offering)
    _recheck(offering)


def follow(course: Course) -> None:
    """Bring every class that takes the course up to its latest version."""
    offerings = list(course.offerings.all())
    for offering in offerings:
        give_assignments(offering)
    if offerings:
        evidence.rebuild(course)


def give_assignments(offering: Offering) -> None:
    linked = offering.assignments.filter(school_class=offering.school_class_id)
    held = {each.activity_id: each for each in linked}
    for part in offering.course.parts.select_related("activity"):
        assignment = held.pop(part.activity_id, None)
        if assignment is None:
            offering.assignments.add(_reused(offering, part) or _made(offering, part))
        elif assignment.pass_mark != part.pass_mark and _mark_was_edited(offering.course, part):
            Assignment.objects.filter(pk=assignment.pk).update(pass_mark=part.pass_mark)


def _mark_was_edited(course: Course, part: Part) -> bool:
    """In the latest version. Otherwise the difference is the class's teacher's doing, and it stays."""
    outlines = course.versions.order_by("-number").values_list("outline", flat=True)[1:2]
    entries = [entry for outline in outlines for entry in outline["activities"]]
    before = [entry.get("pass_mark") for entry in entries if entry["slug"] == part.activity.slug]
    return bool(outlines) and before != [part.pass_mark]


def _reused(offering: Offering, part: Part) -> Assignment | None:
    """One that the class already has, so that nobody must do the activity twice."""
    alike = Assignment.objects.filter(
        activity=part.activity, school_class=offering.school_class_id, whole_class=True, mode=Assignment.Mode.OWN
    )
    for assignment in alike.filter(closed=False).order_by("-pk"):
        if part.pass_mark not in (None, assignment.pass_mark):
            if assignment.pass_mark is not None or assignment.offerings.exists():
                continue
            assignment.pass_mark, assignment.counting = part.pass_mark, Assignment.Counting.BEST
        assignment.due = assignment.due or offering.due
        assignment.save(update_fields=["pass_mark", "counting", "due"])
        return assignment
    return None


def _made(offering: Offering, part: Part) -> Assignment:
    """The best run counts, so that one bad run does not put the course out of reach."""
    assignment = Assignment.objects.create(
        activity=part.activity,
        teacher_id=offering.teacher_id,
        school_class_id=offering.school_class_id,
        due=offering.due,
        pass_mark=part.pass_mark,
        counting=Assignment.Counting.BEST,
        closed=offering.closed,
    )
    assigning.audit(offering.teacher, gettext_noop("Assigned"), assignment)
    return assignment


def _recheck(offering: Offering) -> None:
    practice = Room.objects.filter(course=offering.course_id, school_class=offering.school_class_id)
    rooms = practice | Room.objects.filter(assignment__in=assignments_of([offering]).filter(refuse_late=True))
    for room in rooms.values_list("pk", flat=True):
        events.recheck(events.group(room))


def _audit(teacher: User, action: str, offering: Offering) -> None:
    audit.record(teacher, action, class_id=offering.school_class_id, detail=offering.course.title)
