"""Keeping evidence, states and completions in step with the answers, in the transaction that changes those."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from mastery import records, rule
from mastery.models import Course, Evidence, Item, Mastery
from people.models import Enrolment, SchoolClass, User
from rooms.courses import completing
from rooms.courses.answers import Answers, Shown, runs_in, teachers_score
from rooms.models import Answer, Membership

AT_ONCE = 5000  # Ids in one statement.
TERMS = ("skill_id", "items", "threshold", "critical", "probe")
FACTS = ("learner_id", "score", "aided", "sure", "misconception", "at")


def items_of(class_id: int) -> QuerySet[Item]:
    """Where two of a class's courses score a bucket, the one that was set first decides the answer's own score."""
    items = Item.objects.filter(course__offerings__school_class=class_id)
    return items.select_related("skill").order_by("course__offerings__pk")


@transaction.atomic
def rebuild(course: Course, school_class: SchoolClass | None = None, learner: User | None = None) -> None:
    """Make evidence, states and completions agree with the answers. It withdraws no completion."""
    course = Course.objects.select_related("published").get(pk=course.pk)
    offerings = course.offerings.filter(school_class=school_class) if school_class else course.offerings.all()
    enrolled = Enrolment.objects.filter(school_class__in=offerings.values("school_class"))
    classes = defaultdict(list)
    for class_id, student in (enrolled.filter(student=learner) if learner else enrolled).values_list(
        "school_class", "student"
    ):
        classes[class_id].append(student)
    records.hold({student for students in classes.values() for student in students})
    for class_id in offerings.values_list("school_class", flat=True):
        redo(course, class_id, learner)
    for class_id, students in classes.items():
        completing.award(course, class_id, students)


def redo(course: Course, class_id: int, learner: User | None = None) -> set[records.Pair]:
    """One class's evidence and states. Gives the pairs that have gained or lost mastery."""
    items = items_of(class_id).filter(identity__in=course.items.values("identity"))
    activities = course.items.values("step__section__version__activity")
    runs = runs_in(class_id).filter(version__activity__in=activities)
    stored = Evidence.objects.filter(skill__course=course, school_class=class_id)
    states = Mastery.objects.filter(skill__course=course)
    if learner:
        runs = runs.filter(room__in=Membership.objects.filter(user=learner).values("room"))
        stored = stored.filter(learner=learner)
    answers = Answers.of_runs(runs, items)
    rescore(answers)
    shown = [
        each
        for each in answers.shown()
        if each.item.course_id == course.pk and (learner is None or each.learner_id == learner.pk)
    ]
    pairs = reconcile(class_id, shown, stored) | {(each.learner_id, each.item.skill_id) for each in shown}
    students = [learner.pk] if learner else Enrolment.objects.filter(school_class=class_id).values("student")
    return records.refold(pairs | set(states.filter(learner__in=students).values_list("learner", "skill")))


def rescore(answers: Answers) -> None:
    """Give answers their teacher's bucket scores, keeping the activity's own in case those are taken away."""
    changes = defaultdict(list)
    for answer, step, items, plain in answers.graded():
        score = teachers_score(items, step, answer.bucket, plain)
        if (score, score != plain) != (answer.score, answer.rescored):
            changes[score, plain].append(answer.pk)
    for (score, plain), ids in changes.items():
        for some in _batches(ids):
            Answer.objects.filter(pk__in=some).update(**Answer.scored(score, plain))


def reconcile(class_id: int, shown: Iterable[Shown], stored: QuerySet[Evidence]) -> set[records.Pair]:
    """Supersede what is no longer shown, and append what is new. Gives the pairs whose evidence has changed."""
    standing, terms = {}, {}
    for row in stored.order_by("pk").values_list("pk", "superseded", "answer_id", "item", *TERMS, *FACTS):
        key, kept, facts = row[2:4], row[4:9], row[9:]
        terms[key] = kept  # Even a superseded piece's, so that an undo puts back just what was there.
        if not row[1]:
            standing[key] = (row[0], kept, facts)
    begun = {(facts[0], kept[0]) for _pk, kept, facts in standing.values()}
    live = _live_skills({kept[0] for kept in terms.values()})
    new = []
    for each in shown:
        key, facts = (each.answer_id, each.item.pk), tuple(getattr(each, name) for name in FACTS)
        old = terms.get(key)
        # When a skill is renamed its evidence follows, unless that could disturb what the learner has done since.
        if old and old[0] != each.item.skill_id and old[0] not in live:
            old = old if (each.learner_id, each.item.skill_id) in begun else None
        if key in standing and standing[key][1:] == (old, facts):
            del standing[key]
        else:
            new.append(piece(class_id, each, old))
    for some in _batches([pk for pk, _kept, _facts in standing.values()]):
        Evidence.objects.filter(pk__in=some).update(superseded=True)
    Evidence.objects.bulk_create(new, batch_size=AT_ONCE)
    gone = {(facts[0], kept[0]) for _pk, kept, facts in standing.values()}
    return gone | {(each.learner_id, each.skill_id) for each in new}


def piece(class_id: int, shown: Shown, terms: tuple[object, ...] | None = None) -> Evidence:
    """With the skill's terms as they are now, unless it replaces a piece that had its own."""
    item, skill = shown.item, shown.item.skill
    items = skill.item_count or rule.FULL_STREAK  # A skill that has gone has none, yet old runs still ask them.
    terms = terms or (skill.pk, items, skill.threshold, skill.critical, item.probe if shown.probed else "")
    return Evidence(
        answer_id=shown.answer_id,
        item_id=item.pk,
        school_class_id=class_id,
        **{name: getattr(shown, name) for name in FACTS},
        **dict(zip(TERMS, terms, strict=True)),
    )


def _batches(ids: list[int]) -> list[list[int]]:
    return [ids[start : start + AT_ONCE] for start in range(0, len(ids), AT_ONCE)]


def _live_skills(skill_ids: set[int]) -> set[int]:
    return set(Item.objects.filter(skill__in=skill_ids, retired=False).values_list("skill", flat=True))
