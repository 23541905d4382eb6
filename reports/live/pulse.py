"""A cheap way to tell that nothing has happened in an assignment."""

from django.db.models import Count, Max, QuerySet, Sum

from people.models import Enrolment
from rooms.live.controls import members
from rooms.models import Answer, Assignment, Run


def being_marked(assignment: Assignment) -> set[tuple[int, int]]:
    """The run and author of each answer that waits."""
    # Few answers wait at once, so it is quicker to start from them than from the assignment's thousands.
    waiting = Answer.objects.filter(status=Answer.Status.WAITING).values_list("run__room__assignment", "run", "author")
    return {(run, author) for owner, run, author in waiting if owner == assignment.pk}


def expected(assignment: Assignment) -> QuerySet[Enrolment]:
    if assignment.school_class_id is None:
        return Enrolment.objects.none()
    enrolled = Enrolment.objects.filter(school_class=assignment.school_class_id, status=Enrolment.Status.ACTIVE)
    return enrolled if assignment.whole_class else enrolled.filter(student__chosen_for=assignment)


def pulse(assignment: Assignment) -> tuple[object, ...]:
    """Differs after any answer, grade, turn, arrival or call for help."""
    return (
        assignment.activity.published_id,
        assignment.paused,
        Run.objects.filter(room__assignment=assignment).aggregate(
            Sum("revision"), Sum("room__last_seq"), Sum("room__amendments")
        ),
        members(assignment).aggregate(Count("pk"), Count("help_asked"), Max("help_asked")),
        sorted(being_marked(assignment)),
    )
