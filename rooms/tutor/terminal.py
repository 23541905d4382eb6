"""The tutor with no browser. It goes through what a room does, and does the workers' jobs if there are none."""

import time
import uuid
from collections.abc import Iterator

from django.db import transaction
from django.utils.translation import gettext as _
from redis import RedisError

from activities import engine
from activities.format.definitions import Code
from activities.versions import load
from mastery.models import Course, Offering
from people import keeper
from people.models import Enrolment, SchoolClass, User
from rooms import answering, notices, runs, screen, turns, writing
from rooms.access import Refused, Seat
from rooms.chat import job, replying, saying
from rooms.courses.offering import offer
from rooms.courses.room import room_for
from rooms.models import Answer, Message, Run
from rooms.queues import redis
from rooms.tutor.access import TUTOR

SECONDS_BETWEEN_LOOKS = 0.2


@transaction.atomic
def enrol(course: Course, profile: str = "") -> tuple[Offering, User]:
    """An account that nobody can sign in to, in a class of its own. No form allows a username with a space."""
    name = f"terminal learner {profile}".strip()
    learner, _new = User.objects.get_or_create(username=name, defaults={"name": name.capitalize(), "password": "!"})
    classes = SchoolClass.objects.filter(enrolments__student=learner)
    if learner.has_password or classes.exclude(offerings__teacher__username=keeper.USERNAME).exists():
        raise Refused(_("Somebody has been given the account “%s”. Choose another --profile.") % name)
    own = classes.first()
    if own is None:
        own = SchoolClass.objects.create(name=name.capitalize(), joining=SchoolClass.Joining.PERSONAL)
        own.enrolments.create(student=learner)
    if own.archived or not own.enrolments.filter(student=learner, status=Enrolment.Status.ACTIVE).exists():
        raise Refused(_("The class “%s” is closed to its learner. Choose another --profile.") % own)
    offering = own.offerings.filter(course=course, closed=False).first() or offer(course, own, keeper.account())
    offering.refresh_from_db()
    offering.tutor = True
    offering.save(update_fields=["tutor"])
    return offering, learner


class Conversation:
    def __init__(self, course: Course, profile: str = "") -> None:
        offering, learner = enrol(course, profile)
        self.room = room_for(offering, learner)
        self.seat = Seat(learner, self.room.pk)
        self.shown = self.room.last_seq
        if run := self.open_run:  # Its question is put again.
            self.shown = min(run.messages.values_list("seq", flat=True), default=self.shown + 1) - 1

    @property
    def open_run(self) -> Run | None:
        return self.room.runs.filter(status=Run.Status.PLAYING).first()

    @property
    def code_wanted(self) -> Code | None:
        run = self.open_run
        return load(run.version_id).activity.steps[str(run.state.step)].code if run else None

    def say(self, text: str) -> None:
        saying.send(self.seat, uuid.uuid4(), text, TUTOR)

    def answer(self, run: Run, text: str) -> None:
        answering.save(self.seat, run.pk, run.revision, uuid.uuid4(), text)

    def stop_quiz(self) -> None:
        runs.cancel(self.room)

    def stop_reply(self) -> None:
        for reply in replying.unfinished(self.seat):
            replying.cut_short(reply)

    def news(self) -> Iterator[str]:
        """Finish whatever is waiting, and give what has not been shown."""
        self._work()
        for message in self.room.messages.filter(seq__gt=self.shown, hidden=False).order_by("seq"):
            self.shown = message.seq
            if text := _as_text(message):
                yield text

    def how_to_answer(self) -> str:
        run = self.open_run
        prompt = run and engine.prompt(load(run.version_id).activity, run.state)
        if code := self.code_wanted:
            return f"Type a {code.language} program between two lines of ```.\n\n{code.starter}"
        if not (prompt and prompt.choices):
            return ""
        how = "Type all that apply, with commas between them:" if prompt.select_all else "Type one of these:"
        return "\n  - ".join([how, *prompt.choices])

    def passages(self) -> str:
        last = self.room.messages.filter(tutoring__has_key="cited").order_by("seq").last()
        cited = (last.tutoring or {})["cited"] if last else []
        return "\n\n".join(f"{each['cite']}\n{each['text']}" for each in cited) or "The tutor has cited nothing yet."

    def _work(self) -> None:
        """While the site is running its workers may take a job first, so the jobs' leases are respected."""
        try:
            shared = bool(redis().ping())
        except RedisError:
            shared = False
        waiting = Answer.objects.filter(run__room=self.room, status=Answer.Status.WAITING)
        unwritten = self.room.messages.filter(task__isnull=False)
        while True:
            for run in set(waiting.values_list("run", flat=True)):
                (turns.play if shared else turns.apply_waiting)(run)
            for message in unwritten.all():
                writer = job if message.kind == Message.Kind.REPLY else writing
                (writer.write if shared else writer.fill)(message.pk)
            if not (unwritten.exists() or waiting.filter(notice="").exists()):
                return
            time.sleep(SECONDS_BETWEEN_LOOKS)


def _as_text(message: Message) -> str:
    if answer := message.answer:
        if answer.status == Answer.Status.UNSURE:
            return "\n  - ".join(["Not marked yet. Can you say a little more?", *(each[0] for each in answer.offered)])
        if answer.status == Answer.Status.WAITING:
            return f"{notices.about_answer(answer.notice)} Your answer is saved. Press Enter to try again."
        verdict = screen.verdict(answer)
        return f"[{verdict[1]}]" if verdict else notices.about_answer(answer.notice)
    if message.kind == Message.Kind.REPLY:
        cites = dict.fromkeys(each["cite"] for each in (message.tutoring or {}).get("cited", []) if message.text)
        parts = [message.text, message.get_outcome_display(), "Sources: " + "; ".join(cites) if cites else ""]
        return "Tutor: " + "\n".join(filter(None, parts))
    if message.kind == Message.Kind.PICTURE:
        return "(A picture, which the terminal cannot show.)"
    return "" if message.kind == Message.Kind.CHAT else message.text
