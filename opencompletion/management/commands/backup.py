from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from opencompletion.backups import BackupError, making


class Command(BaseCommand):
    help = "Write the database, the stored files and the secret key to one archive. The site may be running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("place", nargs="?", metavar="FILE_OR_FOLDER", help="default: backups in the data directory")

    def handle(self, *args: Any, place: str | None, **options: Any) -> None:
        path = Path(place).expanduser().absolute() if place else making.own_folder()
        try:
            if not place or place.endswith("/") or path.is_dir():
                path = making.new_path(path, "opencompletion")
            self.stdout.write(str(making.back_up(path)))
        except (BackupError, OSError) as error:
            raise CommandError(error) from None
