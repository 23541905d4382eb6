"""Leading a room: how the class's answers are spread, and where it goes next."""

from collections import Counter
from dataclasses import dataclass, replace

from django.db import connection, transaction
from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from activities import engine
from activities.engine.operations import stores
from activities.format.values import LLMS_RESPONSE
from activities.llm import usage
from activities.versions import load
from activities.world import real_world
from people.models import User
from rooms import notices, runs
from rooms.access import Refused
from rooms.assigning import audit
from rooms.courses import completing
from rooms.models import Answer, Assignment, Run


@dataclass(frozen=True)
class Branch:
    bucket: str
    choices: list[str]
    count: int

    @property
    def label(self) -> str:
        return bucket_label(self.bucket)


@dataclass(frozen=True)
class Spread:
    answered: int
    waiting: int
    branches: list[Branch]


def bucket_label(bucket: str) -> str:
    return bucket.replace("_", " ").capitalize()


def latest_run(assignment: Assignment) -> Run | None:
    return Run.objects.filter(room__assignment=assignment).order_by("pk").last()


def asking(assignment: Assignment, run_id: int, revision: int) -> Run:
    """The run, if it is still as the teacher saw it. So a second click, or a second teacher, skips no question."""
    found = Run.objects.filter(room__assignment=assignment, status=Run.Status.PLAYING)
    if run := found.filter(pk=run_id, revision=revision).select_related("room__assignment__activity").first():
        return run
    raise Refused(_("The class has already moved on."))


def spread(run: Run) -> Spread:
    """Of the answers to the question now being asked."""
    activity, state = load(run.version_id).activity, run.state
    prompt = engine.prompt(activity, state)
    if prompt is None:
        return Spread(0, 0, [])
    given = run.answers.filter(seen__gte=run.asked_at, status__in=[Answer.Status.WAITING, Answer.Status.DONE])
    counts = Counter(dict(given.values_list("bucket").annotate(Count("pk"))))
    choices = activity.steps[prompt.question.step].choices
    branches = [
        Branch(bucket, [label for label in choices if choices[label] == bucket], counts[bucket])
        for bucket in prompt.question.buckets
        if bucket != "set_language"  # One student's language is not the room's.
    ]
    return Spread(counts.total(), counts[""], branches)


def majority(run: Run) -> str:
    branches = spread(run).branches
    most = max((branch.count for branch in branches), default=0)
    if not most:
        raise Refused(_("No answer has been marked yet, so there is no majority."))
    leaders = [branch.bucket for branch in branches if branch.count == most]
    if len(leaders) > 1:
        raise Refused(_("It is a tie. Show the results and pick a branch, or ask again."))
    return leaders[0]


def reveal(run: Run, shown: bool) -> None:
    Run.objects.filter(pk=run.pk, revision=run.revision).update(revealed_at=run.revision if shown else 0)


def follow(teacher: User, run: Run, bucket: str, words: str = "") -> None:
    """Play a bucket for the room. Its answer is the teacher's words or the activity's own, and never a student's."""
    branch = next((branch for branch in spread(run).branches if branch.bucket == bucket), None)
    if branch is None:
        raise Refused(_("This question has no such branch."))
    activity, state = load(run.version_id).activity, run.state
    step = activity.steps[str(state.step)]
    own_words = "\n".join(branch.choices if step.select_all else branch.choices[:1]) or branch.label
    needs_model = stores(step.transitions[bucket], LLMS_RESPONSE)
    world, class_id = real_world(activity, model=needs_model), run.room.terms.school_class_id
    if needs_model and not connection.in_atomic_block:
        connection.close()  # The teacher's request waits for the model, and must not keep other pages waiting too.
    try:
        with usage.charged_to(class_id):
            heard = engine.hear(activity, state, words or own_words, runs.whole_class(), world)
            turn = engine.apply(activity, heard, bucket, world)
    except engine.TurnFailed as failure:
        raise Refused(
            _("The activity could not play that. Type an answer for the class, or skip it. %s")
            % notices.about_answer(failure.notice)
        ) from None
    if turn.blocked:
        raise Refused(_("The activity does not allow that branch yet. Pick another."))
    # Students have had feedback of their own, and a bucket's name is nothing to give feedback on.
    shown = [piece for piece in turn.shown if words or not isinstance(piece, engine.Feedback)]
    _record(teacher, run, replace(turn, shown=shown, new_question=True), gettext_noop("Chose a branch"))


def ask_again(teacher: User, run: Run) -> None:
    _record(teacher, run, engine.ask_again(load(run.version_id).activity, run.state), gettext_noop("Asked again"))


def skip(teacher: User, run: Run) -> None:
    activity = load(run.version_id).activity
    turn = engine.move_on(activity, run.state, real_world(activity, model=False))
    _record(teacher, run, turn, gettext_noop("Moved on"))


def _record(teacher: User, run: Run, turn: engine.Turn, action: str) -> None:
    assert run.room.assignment is not None
    try:
        with transaction.atomic():
            runs.record(run, turn)
            completing.after_run(run)
            audit(teacher, action, run.room.assignment)
    except runs.Overtaken:
        raise Refused(_("The class has already moved on.")) from None
