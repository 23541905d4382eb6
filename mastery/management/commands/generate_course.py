import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from pydantic import ValidationError

from activities.grading import embedding
from activities.llm import endpoints, gateway
from activities.llm.builtin import process
from mastery.drafting import asking, drafting, outlining, writing
from mastery.drafting.brief import MOST_SKILLS, Brief
from mastery.sources import limits, reading

RESUME = "Run the same command again to carry on: what the model has written is kept."


class Command(BaseCommand):
    help = (
        "Draft a course from documents or a topic, accepting the proposed outline. "
        "Read the files that it writes, then publish them with import_course."
    )
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="PDF, DOCX, PPTX, Markdown or text")
        parser.add_argument("--output", type=Path, metavar="DIR", help="a new or empty folder")
        parser.add_argument("--topic", default="", help="what to teach, if there is no file, or which part of one")
        parser.add_argument("--kind", default="auto", help="explanation, exercise, chart, mix or auto (the default)")
        parser.add_argument("--density", default="3", help="from 1 (brief) to 5 (full); 3 by default")
        parser.add_argument("--learners", default="neutral", help="novice, neutral (the default) or advanced")
        parser.add_argument("--skills", metavar="N", help=f"at most this many skills, up to {MOST_SKILLS}")
        parser.add_argument("--overwrite", action="store_true", help="replace files of the same names in DIR")

    def handle(self, *args: Any, files: list[Path], output: Path | None, skills: str | None, **options: Any) -> None:
        try:
            brief = Brief(**{name: options[name] for name in Brief.model_fields})
        except ValidationError as invalid:
            raise CommandError("\n".join(f"--{each['loc'][0]}: {each['msg']}." for each in invalid.errors())) from None
        if not files and not brief.topic:
            raise CommandError("Name a file, or give --topic.")
        if output is None:
            raise CommandError("Say where to write the course, with --output DIR.")
        if skills is not None and str(skills) not in map(str, range(1, MOST_SKILLS + 1)):
            raise CommandError(f"--skills must be a whole number from 1 to {MOST_SKILLS}, not {skills}.")
        try:
            documents = [self.read(path) for path in dict.fromkeys(files)]
            self.save(output, {}, options["overwrite"])  # so that a bad folder is found before the long wait
            with ExitStack() as stack:
                if endpoints.uses_builtin():
                    stack.enter_context(process.running(settings.BUILTIN_MODEL_SOCKET, settings.BUILTIN_MODEL))
                embedding.encoder(wait=True)  # It chooses the passages and the facts.
                tally = stack.enter_context(asking.counting())
                written = self.draft(documents, brief, int(skills) if skills else None)
        except (process.ModelUnavailable, gateway.ModelUnavailable) as error:
            raise CommandError(f"{error}\n{RESUME}") from None
        except KeyboardInterrupt:
            raise CommandError(f"Stopped. {RESUME}") from None
        self.save(output, written, options["overwrite"])
        self.say(
            f"Replies written: {tally.calls} ({tally.input_tokens:,} tokens read, {tally.output_tokens:,} written). "
            f"Replies from the cache: {tally.cached}.\nThis is a draft. Read it, then publish it with import_course."
        )
        self.stdout.write("\n".join(str(output / name) for name in written))

    def read(self, path: Path) -> reading.Document:
        try:
            if path.exists() and not path.is_file():
                raise CommandError(f"{path} is not a file.")
            with path.open("rb") as file:
                document = reading.read(path.name, file.read((limits.MAX_MEGABYTES << 20) + 1))
        except OSError as error:
            raise CommandError(f"{path} cannot be read: {error.strerror}.") from None
        except reading.Unreadable as error:
            raise CommandError(str(error) if path.name in str(error) else f"{path}: {error}") from None
        self.say(f"Read {path.name}: {document.pages} page{'' if document.pages == 1 else 's'}")
        return document

    def draft(self, documents: list[reading.Document], brief: Brief, most_skills: int | None) -> dict[str, bytes]:
        self.say("Proposing an outline")
        plan = outlining.propose(documents, brief, most_skills)
        if plan.how == "fallback":
            self.say("warning: The model gave no usable outline, so this one is made from the headings or the topic.")
        self.say("\n".join([plan.title, *(f"  {skill.title} ({skill.criticality})" for skill in plan.skills)]))
        activities = {}
        for number, skill in enumerate(plan.skills, 1):
            self.say(f"Drafting {number} of {len(plan.skills)}: {skill.title}")
            drafted = writing.write(skill, brief, progress=lambda done, total: self.say(f"  {done} of {total} parts"))
            if drafted.how == "fallback":
                self.say(" ".join([f"warning: “{skill.title}” is a plain fallback.", *drafted.problems]))
            activities[skill.id] = drafted.source, drafted.files
        return drafting.files_of(plan, activities)

    def save(self, folder: Path, files: dict[str, bytes], overwrite: bool) -> None:
        try:
            if folder.exists() and any(folder.iterdir()) and not overwrite:
                raise CommandError(f"{folder} already holds files. Name a new or empty folder, or add --overwrite.")
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            for name, data in files.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(data)
        except OSError as error:
            raise CommandError(f"{folder} cannot be written: {error.strerror}.") from None

    def say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)
