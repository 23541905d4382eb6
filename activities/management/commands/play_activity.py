import difflib
import io
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from activities import engine
from activities.format import read_file
from activities.format.definitions import Activity
from activities.llm import endpoints
from activities.llm.builtin import process
from activities.programs import closes_fence, opened_fence
from activities.terminal import Played, Player, as_markdown
from people.database import prepare

# An activity's or a model's text must not be able to drive the terminal.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Command(BaseCommand):
    help = (
        "Play an activity in the terminal, one answer a line. '@bucket text' puts the answer in that bucket, "
        "and '@@' begins an answer that starts with '@'. A program of several lines goes between two lines of ```."
    )
    requires_system_checks = []
    stealth_options = ("stdin",)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="the activity's YAML file")
        parser.add_argument("--json", action="store_true", help="print a line of JSON at the start and for each answer")
        parser.add_argument("--no-model", action="store_true", help="no classifying, feedback, translation or rubric")
        parser.add_argument("--seed", type=int, help="make chance fall the same way every time")
        parser.add_argument("--start", metavar="SECTION:STEP", help="begin at this step")
        parser.add_argument("--name", default="Player", help="the player's name, for {{username}}")

    def handle(self, *args: Any, **options: Any) -> None:
        activity = self.read(options["file"], options["start"])
        self.pictures: Path | None = None
        with ExitStack() as stack:
            try:
                if not options["no_model"]:
                    prepare()  # for the usage log
                    if endpoints.uses_builtin():
                        stack.enter_context(process.running(settings.BUILTIN_MODEL_SOCKET, settings.BUILTIN_MODEL))
                player = Player(activity, options["name"], options["seed"], not options["no_model"], self.tell_author)
                self.play(player, options)
            except process.ModelUnavailable as error:
                raise CommandError(f"{error} To play without a model, add --no-model.") from error
            except engine.TurnFailed as failure:
                raise CommandError(f"The run could not start. {failure}") from failure
            except KeyboardInterrupt:
                self.stderr.write("\nStopped.")

    def read(self, file: str, start: str | None) -> Activity:
        reading = read_file(file)
        if reading.activity is None:
            raise CommandError("\n".join([f"{file} cannot be played.", *(e.describe(file) for e in reading.errors)]))
        if start is not None and start not in reading.activity.steps:
            near = difflib.get_close_matches(start, reading.activity.steps, cutoff=0)
            raise CommandError(f"{file} has no step {start!r}. Give --start as SECTION:STEP, such as {near[0]}.")
        return reading.activity

    def play(self, player: Player, options: dict[str, Any]) -> None:
        show = self.show_json if options["json"] else self.show_text
        show(player, player.start(options["start"]))
        answers = self.answers(player, options.get("stdin", sys.stdin), prompting=not options["json"])
        # A program that sends answers expects a line for each of them; a person expects the command to finish.
        while (options["json"] or player.state.step) and (line := next(answers, None)):
            show(player, player.answer(line))

    def answers(self, player: Player, source: Any, *, prompting: bool) -> Iterator[str]:
        if isinstance(source, io.TextIOWrapper):
            source.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
        while True:
            if prompting and source.isatty():
                self.stdout.write("> ", ending="")
            self.stdout.flush()
            if not (line := source.readline()):
                return
            step = player.activity.steps.get(player.state.step or "")
            if step and step.code and (fence := opened_fence(line)):
                for more in iter(source.readline, ""):
                    line += more
                    if closes_fence(more, fence):
                        break
            if line.strip():
                yield line.rstrip("\r\n")

    def show_json(self, player: Player, played: Played) -> None:
        state = player.state
        posted = [item for item in played.shown if isinstance(item, str) or not item.standing]
        line = {
            "step": state.step,
            "attempts": state.attempts,
            "bucket": played.bucket,
            "metadata": state.metadata,
            "shown": [as_markdown(item) for item in posted],
        }
        self.stdout.write(json.dumps(line))

    def show_text(self, player: Player, played: Played) -> None:
        if played.bucket:
            self.write(self.style.HTTP_INFO(f"[{self.safe(played.bucket)}]"))
        for item in played.shown:
            self.write(self.safe(item) if isinstance(item, str) else f"(Picture saved as {self.save(item)})")
        prompt = engine.prompt(player.activity, player.state)
        if prompt is None:
            self.write(self.style.SUCCESS("The end."))
            return
        if prompt.choices:
            how = "Type all that apply, with commas between them:" if prompt.select_all else "Type one of these:"
            self.write(self.safe("\n  - ".join([how, *prompt.choices])))
        if (code := player.activity.steps[prompt.question.step].code) and not (played.sorted and player.state.misses):
            how = f"Type a {code.language} program on one line, or on several between two lines of ```."
            self.write(self.safe(f"{how}\n\n{code.starter}"))
        if prompt.attempts_left is not None and player.state.attempts:
            self.write(self.style.WARNING(f"Attempts left: {prompt.attempts_left}"))

    def save(self, picture: engine.Picture) -> Path:
        self.pictures = self.pictures or Path(tempfile.mkdtemp(prefix="activity-pictures-"))
        name = "board" if picture.standing else f"picture-{len(list(self.pictures.glob('picture-*'))) + 1}"
        path = self.pictures / f"{name}.png"
        path.write_bytes(picture.png)
        return path

    def write(self, paragraph: str) -> None:
        self.stdout.write(f"{paragraph.rstrip()}\n\n")

    def tell_author(self, text: str) -> None:
        if text.strip():
            self.stderr.write(self.safe(text), style_func=self.style.WARNING)

    @staticmethod
    def safe(text: str) -> str:
        return CONTROL_CHARACTERS.sub("", text)
