from typing import Any

from django.core.management import CommandError, CommandParser
from django.core.management.commands import migrate

from opencompletion.backups import BackupError, schema, upgrading


class Command(migrate.Command):
    help = "Bring the database up to date with this release, backing it up first."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_true", help="Do not back up first.")

    def handle(self, *args: Any, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"]
        # Naming a migration may undo later ones.
        if not (only_looks or options["no_backup"]) and (options["migration_name"] or schema.is_behind()):
            try:
                upgrading.back_up()
            except (BackupError, OSError) as error:
                raise CommandError(
                    f"{error}\nThe database was not upgraded. If you have a backup of your own: migrate --no-backup"
                ) from None
        super().handle(*args, **options)
