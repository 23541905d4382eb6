"""The worked solution in an assignment's own-pace room. Practice shows its own."""

from activities import engine
from activities.models import Step
from activities.versions import load
from mastery import records, rule
from mastery.models import Item
from mastery.scoring import PASSING_SCORE, bucket_score
from rooms.models import Assignment, Run


def with_solution(run: Run, turn: engine.Turn, learner_id: int) -> list[engine.Text | engine.Picture | engine.Feedback]:
    """What a turn shows, and its step's solution if this answer is about to leave the learner stuck there."""
    assignment, playable, state = run.room.assignment, load(run.version_id), run.state
    if not (assignment and assignment.school_class_id and assignment.mode == Assignment.Mode.OWN):
        return turn.shown
    step = playable.activity.steps[str(state.step)]
    score = bucket_score(step, turn.bucket or "", stayed=turn.missed or not turn.entered)
    if turn.blocked or not step.solution or score is None or score >= PASSING_SCORE:
        return turn.shown
    items = Item.objects.filter(course__offerings__school_class=assignment.school_class_id)
    identity = Step.objects.filter(pk=playable.step_ids[step.key]).order_by().values("identity")
    item = items.filter(identity__in=identity).order_by("course__offerings__pk").first()
    if item is None or (score := item.scores.get(turn.bucket, score)) is None or score >= PASSING_SCORE:
        return turn.shown
    evidence = [*records.evidence_of(learner_id, item.skill_id), rule.Evidence(str(item.pk), score)]
    if rule.fold(evidence).stuck_on != str(item.pk):
        return turn.shown
    # Ahead of the question if it is asked again, and ahead of whatever follows if it is not.
    kinds = [shown.kind if isinstance(shown, engine.Text) else "" for shown in turn.shown]
    stays = turn.state.visit == state.visit and turn.state.step is not None
    place = len(kinds) - 1 if stays else kinds.index("notice") if "notice" in kinds else 0
    return [*turn.shown[:place], *engine.worked_solution(playable.activity, state, step.key), *turn.shown[place:]]
