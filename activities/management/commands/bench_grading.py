import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from activities.grading import benchmark, embedding, entailment
from activities.llm import endpoints, gateway
from activities.llm.builtin import process
from people.tables import UnreadableTable

PROGRESS_EVERY = 25


class Command(BaseCommand):
    help = "Grade labelled answers as a room would. Files have question_id, question, reference, answer and label."
    requires_system_checks = []
    needs_database = True  # for the usage log

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("cases", metavar="CASES.csv", help="the answers to grade")
        parser.add_argument("--examples", metavar="CSV", help="answers that count as confirmed by a teacher")
        parser.add_argument("--per-question", metavar="K", help="use each question's first K examples (default: all)")
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        limit = options["per_question"]
        if limit is not None and not str(limit).isdecimal():
            raise CommandError(f"--per-question must be a whole number, 0 or more, not {limit}.")
        if not (cases := self.read(options["cases"])):
            raise CommandError(f"{options['cases']} has no answers under its header.")
        confirmed = self.read(options["examples"]) if options["examples"] else []
        compares = endpoints.uses_builtin() and any(case.reference for case in cases)
        if compares and entailment.reader(wait=True) is None:
            self.stderr.write("The entailment model is missing, so answers are not compared with the reference.")
        if (confirmed or compares) and embedding.encoder(wait=True) is None:
            self.stderr.write("The embedding model is missing, so the learner takes no part.")
        results = []
        try:
            with ExitStack() as stack:
                if endpoints.uses_builtin():
                    stack.enter_context(process.running(settings.BUILTIN_MODEL_SOCKET, settings.BUILTIN_MODEL))
                for result in benchmark.graded(cases, confirmed, None if limit is None else int(limit)):
                    results.append(result)
                    if len(results) % PROGRESS_EVERY == 0:
                        self.stderr.write(f"Graded {len(results)} of {len(cases)}", style_func=str)
        except (process.ModelUnavailable, gateway.ModelUnavailable) as error:
            raise CommandError(str(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Stopped.") from None
        figures = benchmark.figures(results)
        if options["json"]:
            self.stdout.write(json.dumps(figures))
            return
        for name, value in figures.items():
            self.stdout.write(f"{name}: {round(value, 3) if isinstance(value, float) else value}")

    def read(self, file: str) -> list[benchmark.Case]:
        try:
            return benchmark.read_cases(Path(file))
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from error
        except UnreadableTable as error:
            raise CommandError(f"{file}: {error}") from error
