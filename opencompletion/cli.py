"""The `opencompletion` command, which `manage.py` also runs."""

import os
import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, ManagementUtility
from django.db import OperationalError, connection

# These need no database, but use the settings page's models where there is one.
MODEL_COMMANDS = ("play_activity", "validate_activity", "bench_grading")


def has_database() -> bool:
    # A new data directory has an empty file, made so that only its owner can read it.
    file = Path(connection.settings_dict["NAME"])
    return connection.vendor != "sqlite" or (file.exists() and file.stat().st_size > 0)


class Commands(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        if getattr(command, "needs_database", False):
            from people.database import prepare

            prepare()
        if getattr(command, "needs_database", False) or (subcommand in MODEL_COMMANDS and has_database()):
            from people import configuration

            configuration.refresh()
        return command


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
    try:
        Commands().execute()
    except CommandError as error:  # From preparing the database, before the command itself runs.
        sys.exit(str(error))
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")
