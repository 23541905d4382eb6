from difflib import get_close_matches
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from activities.studio.parcels import is_zip
from mastery import exchange
from mastery.models import Course


class Command(BaseCommand):
    help = "Write a course, its activities and their media to a new or empty folder, or to a new .zip file."
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("target", type=Path, metavar="FOLDER_OR_ZIP")

    def handle(self, *args: Any, slug: str, target: Path, **options: Any) -> None:
        course = Course.objects.filter(slug=slug).first()
        if course is None:
            near = get_close_matches(slug, Course.objects.values_list("slug", flat=True), 1)
            hint = f" Did you mean “{near[0]}”?" if near else ""
            raise CommandError(f"No course has the slug “{slug}”.{hint}")
        try:
            if is_zip(target.name):
                with target.open("xb") as file:
                    exchange.write_zip(file, course)
            elif target.exists() and any(target.iterdir()):
                raise CommandError(f"{target} already holds files. Name a new or empty folder.")
            else:
                for name, data in exchange.files_of(course):
                    (target / name).parent.mkdir(parents=True, exist_ok=True)
                    (target / name).write_bytes(data)
        except OSError as error:
            raise CommandError(f"{target} cannot be written: {error.strerror}.") from None
        self.stdout.write(f"{slug}: written to {target}")
