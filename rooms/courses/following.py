"""What a turn, a corrected grade and a reset do to a learner's record. Each is called in that change's transaction."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet, Subquery

from activities.format.definitions import Step as StepDefinition
from activities.models import Step
from activities.versions import load
from mastery import records
from mastery.models import Course, Evidence, Item, Skill
from people.models import User
from rooms.courses import completing, evidence
from rooms.courses.answers import Answers, Setting, teachers_score
from rooms.models import Allowance, Answer, Assignment, Run
from rooms.prepared import Prepared


@Prepared
def _items_at(class_id: int, step_id: int, assignment_id: int | None, student_id: int) -> QuerySet[Item]:
    identity = Subquery(Step.objects.filter(pk=step_id).order_by().values("identity"))
    reset = Allowance.objects.filter(assignment=assignment_id, student=student_id).values("reset")
    return evidence.items_of(class_id).filter(identity=identity).annotate(reset=Subquery(reset))


class Marking:
    """One answer as it is given a grade. Make it with the room locked, before the answer's row is changed."""

    def __init__(self, answer: Answer, step_id: int, *, correction: bool = False) -> None:
        self.answer, self.step_id, self.room = answer, step_id, answer.run.room
        self.class_id = self.room.terms.school_class_id
        self.items: list[Item] = []
        if self.class_id is None:
            return
        # In a shared room, a correction or the run's end concerns everyone. Holding all at once cannot deadlock.
        assignment = self.room.assignment
        everyone = assignment and assignment.shared and (correction or answer.run.status == Run.Status.COMPLETED)
        records.hold(self.room.memberships.values_list("user", flat=True) if everyone else [answer.author_id])
        self.items = _items_at(self.class_id, step_id, self.room.assignment_id, answer.author_id)

    @property
    def step(self) -> StepDefinition:
        playable = load(self.answer.run.version_id)
        return next(playable.activity.steps[key] for key, pk in playable.step_ids.items() if pk == self.step_id)

    def scores(self, bucket: str, plain: float | None) -> dict[str, object]:
        """The answer's fields, given what the activity awards."""
        return Answer.scored(teachers_score(self.items, self.step, bucket, plain) if self.items else plain, plain)

    def graded(self) -> None:
        """Once its first grade is stored."""
        answer, run = self.answer, self.answer.run
        if self.class_id and self.items and not answer.provisional:
            mode = self.room.assignment.mode if self.room.assignment else None
            reset = self.items[0].reset  # type: ignore[attr-defined]
            visit = Answers(
                run.answers.filter(Q(visit=answer.visit) | Q(visit=None), pk__lte=answer.pk),
                {run.pk: Setting(run.purpose, run.started, self.room.assignment_id, mode)},
                {self.step_id: (self.items[0].identity, self.step)},
                self.items,
                {(self.room.assignment_id, answer.author_id): reset},
            )
            new = [evidence.piece(self.class_id, each) for each in visit.shown() if each.answer_id == answer.pk]
            Evidence.objects.bulk_create(new)
            turned = records.refold({(each.learner_id, each.skill_id) for each in new})
            _settle(self.class_id, turned, corrected=False)
        completing.after_run(run)

    def corrected(self, *, score_changed: bool) -> None:
        """Once a new grade has replaced its old one, which may also change whether later answers were aided."""
        if self.class_id is None:
            return
        answer, turned = self.answer, set()
        if self.items:
            visit = Answers.of_runs(Run.objects.filter(pk=answer.run_id), self.items, answer.visit)
            stored = Evidence.objects.filter(answer_id__in=[each.pk for each in visit.given])
            turned = records.refold(evidence.reconcile(self.class_id, visit.shown(), stored))
        _settle(self.class_id, turned, corrected=True)
        if self.room.assignment and score_changed:
            _judge_again(self.room.assignment, answer.author_id)


def after_reset(assignment: Assignment, student: User) -> None:
    """The runs that were set aside no longer show anything."""
    if not (class_id := assignment.school_class_id):
        return
    records.hold([student.pk])
    for course in Course.objects.filter(offerings__school_class=class_id):
        _settle(class_id, evidence.redo(course, class_id, student), corrected=True)
    _judge_again(assignment, student.pk)


def _settle(class_id: int, turned: Iterable[records.Pair], *, corrected: bool) -> None:
    """Completions, after these skills have been mastered or lost."""
    learners = defaultdict(list)
    for learner, skill_id in turned:
        learners[skill_id].append(learner)
    for skill in Skill.objects.filter(pk__in=learners).select_related("course__published"):
        for learner in learners[skill.pk] if corrected else ():
            completing.reconsider(skill.course, learner, [skill.pk])
        completing.award(skill.course, class_id, learners[skill.pk])


def _judge_again(assignment: Assignment, learner_id: int) -> None:
    for offering in completing.offerings_using(assignment):
        completing.reconsider(offering.course, learner_id, [], assignment.activity.slug)
        completing.award(offering.course, offering.school_class_id, [learner_id])
