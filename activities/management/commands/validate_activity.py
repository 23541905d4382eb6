from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand
from django.template.defaultfilters import pluralize

from activities.format import read_file
from activities.llm import endpoints


class Command(BaseCommand):
    help = "Check activity files, and print each error and warning with its line and a likely fix."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *args: str, files: list[str], **options: Any) -> None:
        errors = warnings = 0
        for file in files:
            reading = read_file(file, {*endpoints.outside(), "MODEL_1"})
            for problem in reading.problems:
                self.stdout.write(problem.describe(file))
            errors += len(reading.errors)
            warnings += len(reading.warnings)
        verdict = f"{errors} error{pluralize(errors)}" if errors else "valid"
        summary = f"{len(files)} file{pluralize(len(files))} checked: {verdict}"
        if warnings:
            summary += f", with {warnings} warning{pluralize(warnings)}"
        self.stderr.write(summary, style_func=str)
        if errors:
            raise SystemExit(1)
