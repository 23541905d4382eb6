"""Counts what went wrong, from both what learners saw and what the database holds."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count

from rooms.models import Answer, Message, Run

Stored = dict[str, Any]


@dataclass(frozen=True)
class Seen:
    """What became of one answer on its author's screen."""

    key: str
    status: str = "done"  # empty if it was never acknowledged
    shown: int = 1  # in how many places
    gave_up: bool = False  # The page was still waiting when its learner's patience ran out.


def stored() -> Stored:
    """Runs inside the site's own process."""
    answers = Answer.objects.annotate(
        graded=Count("grades", distinct=True), shown=Count("message", distinct=True)
    ).values("text", "status", "run", "graded", "shown")
    return {
        "answers": list(answers),
        "turns": list(Run.objects.values_list("pk", "revision")),
        "unwritten": Message.objects.filter(task__isnull=False).count(),
    }


def count(seen: list[Seen], held: Stored) -> dict[str, int]:
    """Each answer counts at most once in a figure, whichever side shows the fault."""
    rows: dict[str, list[Stored]] = {}
    for row in held["answers"]:
        # By the key in its text, so that a copy saved under another key is found too.
        rows.setdefault(row["text"].split()[-1], []).append(row)
    lost = duplicated = stuck = 0
    for answer in seen:
        copies = rows.get(answer.key, [])
        waits = answer.gave_up or any(row["status"] == Answer.Status.WAITING for row in copies)
        marked = any(row["status"] == Answer.Status.DONE and row["graded"] and row["shown"] for row in copies)
        stuck += waits
        # Learners play alone and wait their turn, so one that is refused, late or failed has been lost too.
        lost += (bool(answer.status) and not copies) or not (
            waits or (marked and answer.status == "done" and answer.shown)
        )
        duplicated += answer.shown > 1 or len(copies) > 1 or any(row["graded"] > 1 for row in copies)
    done = Counter(row["run"] for row in held["answers"] if row["status"] == Answer.Status.DONE)
    for run, revision in held["turns"]:
        # Starting is a run's first revision, and each answer must have made exactly one more.
        duplicated += max(0, revision - 1 - done[run])
        lost += max(0, done[run] - (revision - 1))
    return {"lost": lost, "duplicated": duplicated, "stuck": max(stuck, held["unwritten"])}
