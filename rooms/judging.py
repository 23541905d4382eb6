"""Grading one answer in a room and playing its bucket, apart from the jobs that do so."""

from dataclasses import dataclass, replace
from typing import Any

from activities import engine, grading
from activities.engine.state import Heard
from activities.versions import Playable
from activities.world import real_world
from mastery.scoring import bucket_score, can_be_passed
from rooms import runs
from rooms.courses.following import Marking
from rooms.database import in_database
from rooms.models import Answer, Grade
from rooms.prepared import insert, update_if
from rooms.review import examples
from rooms.unsure import asking

Outcome = dict[str, Any]  # What grading sets on an answer.
MODEL_STAGES = ("model", "examples")


@dataclass(frozen=True)
class Judged:
    heard: Heard
    grade: grading.Grade


def judge(answer: Answer, playable: Playable, state: engine.State, first: Answer | None = None) -> Judged:
    """Stores nothing. `first` is the unsure answer that this one follows."""
    activity = playable.activity
    text, pressed = answer.text, None
    if first:
        text, pressed = asking.together(activity.steps[str(state.step)], first, answer.text)
    heard = engine.hear(activity, state, text, str(answer.author), real_world(activity))
    if pressed:
        return Judged(heard, grading.Grade(pressed, {pressed: 1.0}, "rule"))
    step, known = activity.steps[heard.question.step], []
    if not step.code and engine.decide_by_rule(step, text) is None:
        known = in_database(examples.for_turn, answer, playable.step_ids[step.key], step, heard.question)
    grade = grading.grade(step, heard.question, text, known)
    # A prompt with examples holds other students' words, which export and erasure could not follow there.
    return Judged(heard, replace(grade, rendered_input="") if known else grade)


def work_out(
    answer: Answer, playable: Playable, judged: Judged, *, shares_attempt: bool = False
) -> tuple[Outcome, grading.Grade, engine.Turn]:
    """Play the likeliest bucket, storing nothing."""
    activity, heard, grade = playable.activity, judged.heard, judged.grade
    step = activity.steps[heard.question.step]
    turn = engine.apply(activity, heard, grade.bucket, real_world(activity), shares_attempt=shares_attempt)
    score = None if turn.blocked else bucket_score(step, grade.bucket, stayed=turn.missed or not turn.entered)
    # A choice on a menu is no mark, and nor is a change of language, so there is nothing for a teacher to settle.
    marked = score is not None or (can_be_passed(step) and grade.bucket != "set_language")
    outcome: Outcome = {
        "status": Answer.Status.DONE,
        "notice": "",
        "asked_in": "",
        "step_id": playable.step_ids[step.key],
        "visit": heard.before.visit,
        "bucket": grade.bucket,
        "score": score,
        "used_attempt": turn.used_attempt,
        "tests": grade.tests,
        "by_model": can_be_passed(step) and grade.stage in MODEL_STAGES,
        "provisional": marked and not grade.sure,
    }
    if heard.answer != answer.text:
        outcome |= {"text": heard.answer, "added": answer.text}
    return outcome, grade, turn


def store_grade(answer: Answer, outcome: Outcome, grade: grading.Grade) -> None:
    """With the evidence that it gives, in the caller's transaction, with the room locked, and only once."""
    marking = Marking(answer, outcome["step_id"])
    outcome = outcome | marking.scores(grade.bucket, outcome["score"])
    if (outcome.get("provisional") or outcome.get("by_model")) and answer.run.room.alone:
        outcome |= {"provisional": False, "by_model": False}  # There is nobody to wait for, or to appeal to.
    if not update_if(answer, outcome, status=Answer.Status.WAITING):
        raise runs.Overtaken
    stored = Grade(
        answer=answer,
        bucket=grade.bucket,
        probabilities=grade.probabilities,
        stage=grade.stage,
        model=grade.model,
        prompt_version=grade.prompt_version,
        rendered_input=grade.rendered_input,
        provisional=answer.provisional,
    )
    insert(stored)
    marking.graded()
