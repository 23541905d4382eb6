"""Telling students their place in the queue, when they have to wait for a model."""

from collections.abc import Iterable
from functools import partial

from django.db.models import Q
from django.utils.translation import ngettext

from activities.llm import admission
from rooms import events
from rooms.database import in_database
from rooms.models import Answer, Message
from rooms.queues import CHAT, GRADE, PLAY, WRITE, Job

LOOKS_BETWEEN_REPEATS = 5  # For a browser that has only just opened the room.


def ahead(for_threads: Iterable[list[str]]) -> dict[str, int]:
    """How many are ahead of each waiting job. Those that have no thread yet come after those at the model."""
    found = {job: serving + place for serving, jobs in admission.lines() for place, job in enumerate(jobs) if job}
    at_the_model = max(found.values(), default=0)
    for jobs in for_threads:
        found = {job: place for place, job in enumerate(jobs, at_the_model + 1)} | found
    return found


def frame(seq: int, count: int) -> events.Frame:
    text = ngettext("%d answer is ahead of yours.", "%d answers are ahead of yours.", count) % count
    return {"type": "place", "seq": seq, "text": text if count else ""}


class Usher:
    """Looks at the lines about once a second. While they are empty it makes no query and sends nothing."""

    def __init__(self) -> None:
        self._before: dict[str, int] = {}
        self._told: dict[str, list[Message]] = {}
        self._looks = 0

    def look(self, now: dict[str, int]) -> None:
        before, self._before = self._before, now
        self._looks += 1
        for job in self._told.keys() - now.keys():
            _tell(self._told.pop(job), 0)
        # A wait that is over by the next look is not worth a word.
        if new := (now.keys() & before.keys()) - self._told.keys():
            self._told |= in_database(_awaited, new)
        for job, messages in self._told.items():
            if job in new or now[job] != before[job] or self._looks % LOOKS_BETWEEN_REPEATS == 0:
                _tell(messages, now[job])


def _tell(messages: list[Message], count: int) -> None:
    for message in messages:
        events.publish(message.room_id, partial(frame, message.seq, count), message.audience_id)


def _awaited(jobs: set[str]) -> dict[str, list[Message]]:
    """The message on the screen that each job will settle, if any."""

    def rows(kind: Job) -> list[int]:
        return [row for job in jobs if kind.name(row := int(job.rpartition("-")[2])) == job]

    answers = Answer.objects.filter(Q(run__in=rows(PLAY), asked_in="") | Q(pk__in=rows(GRADE)), status="waiting")
    messages = Message.objects.only("room", "seq", "audience", "run", "answer")
    found: dict[str, list[Message]] = {job: [] for job in jobs}
    for message in [*messages.filter(answer__in=answers), *messages.filter(pk__in=rows(WRITE) + rows(CHAT))]:
        names = [WRITE.name(message.pk), CHAT.name(message.pk)]
        if message.answer_id and message.run_id:
            names = [GRADE.name(message.answer_id), PLAY.name(message.run_id)]
        found[next(name for name in names if name in jobs)].append(message)
    return found
