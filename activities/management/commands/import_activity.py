from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from activities import format, publishing


class Command(BaseCommand):
    help = (
        "Publish activity files. One whose slug exists becomes a new version. If any file is invalid, none is imported."
    )
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--slug", help="the activity's short name; by default, the file's name")

    def handle(self, *args: Any, files: list[Path], slug: str | None, **options: Any) -> None:
        if slug is not None and slug.lower() != publishing.slug_for(slug):
            raise CommandError(f"“{slug}” cannot be a slug. Try --slug {publishing.slug_for(slug)}")
        paths: dict[str, Path] = {}
        for path in files:
            name = slug or publishing.slug_for(path.stem)
            if paths.setdefault(name, path) != path:
                raise CommandError(f"{paths[name]} and {path} would both be “{name}”. Give each its own --slug.")
        readings = {name: format.read_file(path) for name, path in paths.items()}
        errors = [error.describe(str(paths[name])) for name, reading in readings.items() for error in reading.errors]
        if errors:
            raise CommandError("Nothing was imported.\n" + "\n".join(errors))
        with transaction.atomic():
            versions = {name: publishing.publish(reading, slug=name) for name, reading in readings.items()}
        for name, version in versions.items():
            self.stdout.write(f"{name}: published version {version.number}")
