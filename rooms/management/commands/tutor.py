import io
import logging
import re
import sys
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from activities.llm import endpoints
from activities.llm.builtin import process
from activities.management.commands.play_activity import CONTROL_CHARACTERS
from activities.programs import closes_fence, opened_fence
from mastery import samples
from mastery.models import Course
from rooms.access import Refused
from rooms.tutor.terminal import Conversation

HOW = (
    "Type to the tutor. While a question is open a line is your answer, unless it begins with '?'. "
    "Commands: /quiz, /map, /next, /sources, /stop, /quit."
)


class Command(BaseCommand):
    help = f"Learn a course with its tutor, as the terminal's own learner and never as a student. {HOW}"
    requires_system_checks: list[str] = []
    needs_database = True
    stealth_options = ("stdin",)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("course", help="a published course's slug")
        parser.add_argument("--profile", default="", metavar="WORD", help="keep a separate map under this word")

    def handle(self, *args: Any, course: str, profile: str, **options: Any) -> None:
        if not re.fullmatch(r"[\w-]{0,40}", profile):
            raise CommandError("A profile is one word of at most 40 letters and digits.")
        found = self.find(course)
        with ExitStack() as stack:
            # Without `serve` there is no Redis, and nobody to tell.
            for logger in map(logging.getLogger, ("rooms.queues", "rooms.events")):
                logger.setLevel(logging.ERROR)
            try:
                talk = Conversation(found, profile.casefold())
                if endpoints.uses_builtin():
                    stack.enter_context(process.running(settings.BUILTIN_MODEL_SOCKET, settings.BUILTIN_MODEL))
            except (Refused, process.ModelUnavailable) as error:
                raise CommandError(str(error)) from None
            self.show(f"{found.title}\n{HOW}")
            try:
                self.converse(talk, options.get("stdin", sys.stdin))
            except KeyboardInterrupt:
                talk.stop_reply()
                self.stderr.write("\nStopped. Your place is kept.")

    def find(self, slug: str) -> Course:
        if not Course.objects.filter(slug=slug).exists():
            samples.load()
        if found := Course.objects.filter(slug=slug).first():
            return found
        ready = Course.objects.filter(published__isnull=False, archived=False).order_by("slug")
        known = ", ".join(ready.values_list("slug", flat=True)[:20]) or "none"
        raise CommandError(f"There is no course with the slug “{slug}”. Published courses: {known}.")

    def converse(self, talk: Conversation, source: Any) -> None:
        if isinstance(source, io.TextIOWrapper):
            source.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
        while True:
            if news := list(talk.news()):
                self.show(*news, talk.how_to_answer())
            if source.isatty():
                self.stdout.write("answer> " if talk.open_run else "you> ", ending="")
            self.stdout.flush()
            line = source.readline()
            if not line or line.strip() == "/quit":
                return
            if talk.code_wanted and (fence := opened_fence(line)):
                for more in iter(source.readline, ""):
                    line += more
                    if closes_fence(more, fence):
                        break
            try:
                self.obey(talk, line.strip())
            except Refused as refusal:
                self.show(str(refusal))

    def obey(self, talk: Conversation, line: str) -> None:
        buttons = {"/quiz": _("Quiz me"), "/map": _("How am I doing?"), "/next": _("What next?"), "?": _("I’m stuck")}
        if line in buttons:
            talk.say(buttons[line])
        elif line.startswith("/quiz "):
            talk.say(f"{_('Quiz me')}: {line.removeprefix('/quiz ')}")
        elif line == "/sources":
            self.show(talk.passages())
        elif line == "/stop":
            talk.stop_quiz()
            self.show("No question is open now. Your answers are kept.")
        elif re.fullmatch(r"/[a-z]+", line):
            self.show(HOW)
        elif line and not line.startswith("?") and (run := talk.open_run):
            talk.answer(run, line)
        elif line:
            talk.say(line.removeprefix("?"))

    def show(self, *texts: str) -> None:
        for text in filter(None, texts):
            self.stdout.write(CONTROL_CHARACTERS.sub("", text).strip() + "\n\n")
