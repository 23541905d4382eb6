"""A row for every answer, in assignments and in practice. Only a student's own teachers get their words."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from activities.models import Activity, Step
from mastery.models import Course, Evidence, Skill
from people.models import SchoolClass, User
from reports.selection import Selection
from reports.sheets import roster
from reports.tables import YES_OR_NO, Cell, Column, Table, in_batches, plain, text, time
from rooms.models import Answer, Grade, Room, Run

RUNS_AT_ONCE = 400
FIELDS = ("pk", "run", "author", "step", "created", "text", "status", "bucket", "score", "certainty", "aided")


def table(selection: Selection) -> Table:
    columns = [
        *roster.WHO,
        text("Activity", 30),
        text("Activity slug"),
        *plain("Activity version", "Asked in", "Run ID", "Answer ID"),
        text("Step"),
        text("Question", 50),
        time("Answered"),
        text("Answer", 50),
        Column("Status"),
        text("Bucket", 18),
        Column("Score"),
        text("Certainty", 12),
        *plain("Aided", "Provisional"),
        text("Graded by", 12),
        text("Model"),
        roster.COURSE,
        roster.SKILL,
    ]
    return Table("Answers", columns, _lines(selection))


def count(selection: Selection) -> int:
    return _answers(selection).filter(run__in=_runs(selection)).count()


def _runs(selection: Selection) -> QuerySet[Run]:
    offered = selection.offerings.filter(course=OuterRef("course"), school_class=OuterRef("school_class"))
    rooms = Room.objects.filter(Q(assignment__in=selection.assignments) | Exists(offered))
    if selection.students is not None:
        rooms = rooms.filter(memberships__user__in=selection.students)
    runs = Run.objects.filter(room__in=rooms)
    return runs.filter(version__activity__slug=selection.activity) if selection.activity else runs


def _answers(selection: Selection) -> QuerySet[Answer]:
    answers = Answer.objects.filter(created__range=selection.period) if selection.period else Answer.objects.all()
    return answers if selection.students is None else answers.filter(author__in=selection.students)


def _lines(selection: Selection) -> Iterator[list[Cell]]:
    """Some runs at a time, so that no cursor is held open while a browser reads."""
    assignments, classes = (set(each.values_list("pk", flat=True)) for each in selection.taught())
    class_names = dict(SchoolClass.objects.values_list("pk", "name"))
    activities = {pk: rest for pk, *rest in Activity.objects.values_list("pk", "title", "slug")}
    courses = dict(Course.objects.values_list("pk", "title"))
    skills = {pk: (courses[course], title) for pk, course, title in Skill.objects.values_list("pk", "course", "title")}
    runs = _runs(selection).order_by("pk")
    places = ("room__assignment", "room__assignment__school_class", "room__school_class")
    for batch in in_batches(
        list(runs.values_list("pk", *places, "version__activity", "version__number", "purpose")), RUNS_AT_ONCE
    ):
        settings, readable = {}, set()
        for run, assignment, its_class, room_class, activity, version, purpose in batch:
            where = class_names.get(its_class or room_class, "")
            settings[run] = [where, *activities[activity], version, purpose or "assignment", run]
            if assignment in assignments if assignment else room_class in classes:
                readable.add(run)
        answers = _answers(selection).filter(run__in=settings)
        found = list(answers.order_by("run", "pk").values_list(*FIELDS, "provisional"))
        people = User.objects.filter(pk__in={each[2] for each in found}).values_list("pk", "name", "username", "number")
        authors = {pk: (" ".join(name.split()) or username, pk, number) for pk, name, username, number in people}
        asked = Step.objects.filter(pk__in={each[3] for each in found}).values_list("pk", "key", "question")
        steps = {pk: rest for pk, *rest in asked}
        graded = Grade.objects.filter(answer__run__in=settings).order_by("pk").values_list("answer", "stage", "model")
        grades = {answer: rest for answer, *rest in graded}  # The latest stands.
        evidence = _evidence(selection, answers)
        for pk, run, author, step, created, words, status, bucket, score, certainty, aided, provisional in found:
            skill, helped = evidence.get(pk, (None, False))
            yield [
                *authors[author],
                *settings[run],
                pk,
                *steps.get(step, ("", "")),
                created,
                words if run in readable else "",
                status,
                bucket,
                score,
                certainty,
                YES_OR_NO[aided or helped],
                YES_OR_NO[provisional],
                *grades.get(pk, ("", "")),
                *skills.get(skill or 0, ("", "")),
            ]


def _evidence(selection: Selection, answers: QuerySet[Answer]) -> dict[int, tuple[int, bool]]:
    """The skill that each answer counted towards, and whether the mastery rule took it as aided."""
    found = Evidence.objects.filter(answer_id__in=answers.values("pk"), superseded=False).order_by("-pk")
    if selection.course:
        found = found.filter(skill__course__slug=selection.course)
    return {answer: (skill, aided) for answer, skill, aided in found.values_list("answer_id", "skill", "aided")}
