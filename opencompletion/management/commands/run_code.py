import base64
import json
import mimetypes
import re
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from codeexec import languages, running
from codeexec.programs import MAX_CODE, BadProgram, Program, Result, Unavailable, UnknownLanguage
from people.text import NotText, decode


class Command(BaseCommand):
    help = "Run a program as a room would: on Unsandbox if its keys are set, or else in the local sandbox."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--language", metavar="L", help="by default, from the file's extension or its contents")
        parser.add_argument("--ttl", metavar="S", help="stop it after this many seconds")
        parser.add_argument("--input", metavar="FILE", help="text for the program's standard input")
        parser.add_argument("--json", action="store_true", help="print the result, files included, as JSON")

    def handle(self, *args: str, file: str, language: str | None, ttl: str | None, **options: Any) -> None:
        code = read(file)
        language = language or languages.canonical(Path(file).suffix) or languages.guess(code)
        stdin = read(options["input"]) if options["input"] else ""
        try:
            seconds = None if ttl is None else float(ttl)
        except ValueError:
            raise CommandError(f"--ttl must be a number of seconds, not “{ttl}”.") from None
        try:
            result = running.execute(Program(language, code, stdin, ttl=seconds, artifacts=True))
        except (BadProgram, UnknownLanguage, Unavailable) as error:
            raise CommandError(error) from error
        if options["json"]:
            self.stdout.write(json.dumps(flat(result)))
            return
        self.stdout.write(result.stdout, ending="")
        self.stderr.write(result.stderr, style_func=str, ending="")
        notes = [f"It made {made.name!r} ({len(made.data):,} bytes), which --json gives." for made in result.artifacts]
        for note in filter(None, [result.error, *notes]):
            self.stderr.write(note, style_func=str)
        if result.status != "completed" or result.exit_code:
            sys.exit(result.exit_code or 1)


def read(file: str) -> str:
    try:
        with Path(file).open("rb") as source:
            data = source.read(MAX_CODE + 1)
        if len(data) > MAX_CODE:
            raise CommandError(f"{file} is larger than {MAX_CODE:,} bytes.")
        return re.sub("\r\n?", "\n", decode(data).text)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
    except NotText as error:
        raise CommandError(f"{file}: {error}.") from error


def flat(result: Result) -> dict[str, Any]:
    artifacts = [
        {
            "filename": artifact.name,
            "mime_type": mimetypes.guess_type(artifact.name)[0] or "application/octet-stream",
            "size": len(artifact.data),
            "content_base64": base64.b64encode(artifact.data).decode(),
        }
        for artifact in result.artifacts
    ]
    return {**vars(result), "artifacts": artifacts}
