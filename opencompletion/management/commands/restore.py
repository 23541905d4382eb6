from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from opencompletion.backups import BackupError, restoring


class Command(BaseCommand):
    help = "Bring back a whole site from an archive that `backup` wrote. Stop the site first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="back up the data that is here, then replace it")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            manifest = restoring.restore(file.expanduser(), replace=replace)
        except BackupError as error:
            raise CommandError(f"{error}\nNothing was changed.") from None
        self.stdout.write(f"Restored the site as it was on {manifest.made:%Y-%m-%d at %H:%M} UTC.")
