"""The job that grades one answer in a led room. Each answer has its own, so a whole class is graded at once."""

import json
from contextlib import suppress
from functools import partial

from django.db import transaction

from activities import engine, grading
from activities.versions import Playable, load
from rooms import judging, leases, runs, turns
from rooms.database import in_database
from rooms.models import Answer
from rooms.posting import announce, post, take_places
from rooms.queues import GRADE


def mark(answer_id: int) -> None:
    leases.hold(GRADE.lease(answer_id), partial(mark_waiting, answer_id))


def mark_waiting(answer_id: int) -> None:
    for answer, playable in in_database(_waiting, answer_id):
        with suppress(runs.Overtaken):  # Another worker got there first.
            turns.settle(answer, partial(_grade, answer, playable))


def _waiting(answer_id: int) -> list[tuple[Answer, Playable]]:
    found = Answer.objects.filter(pk=answer_id, status=Answer.Status.WAITING)
    found = found.select_related("run__room__assignment", "author", "message")
    return [(answer, load(answer.run.version_id)) for answer in found]


def _grade(answer: Answer, playable: Playable) -> None:
    """The turn is played from the state that its author saw, for its score and feedback alone.

    The class is waiting, so an unsure grade is provisional at once.
    """
    state = engine.State.from_json(json.loads(answer.asked_in))
    outcome, grade, turn = judging.work_out(answer, playable, judging.judge(answer, playable, state))
    # The teacher can bring on a hint with no earlier answer to tell of it.
    hinted = any(hint.attempt <= state.misses for hint in playable.activity.steps[str(state.step)].hints)
    if hinted:
        outcome["aided"] = True
    in_database(_commit, answer, outcome, grade, turn)


@transaction.atomic
def _commit(answer: Answer, outcome: judging.Outcome, grade: grading.Grade, turn: engine.Turn) -> None:
    room_id = answer.run.room_id
    take_places(room_id, 0)
    answer.run.refresh_from_db(fields=["revision", "status"])  # The teacher may have ended it meanwhile.
    judging.store_grade(answer, outcome, grade)
    # Under a later question, feedback would seem to be about that one.
    still_asked = answer.run.revision == answer.seen
    pieces = [shown for shown in turn.shown if still_asked and isinstance(shown, engine.Feedback)]
    feedback = [message for piece in pieces if (message := runs.message_for(piece))]
    for message in feedback:
        message.audience_id = answer.author_id
    announce(room_id, [answer.message, *feedback])
    post(room_id, take_places(room_id, len(feedback)), feedback, answer.run)
