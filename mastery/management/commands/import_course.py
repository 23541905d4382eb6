from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from activities.publishing import slug_for
from mastery import checking, drafts, exchange, publishing
from mastery.contents import contents_of
from mastery.models import Course
from people.models import User


class Command(BaseCommand):
    help = (
        "Publish a course from a folder or zip that holds course.yaml. One whose slug exists, with the same owner, "
        "becomes a new version. If any file is invalid, nothing is imported."
    )
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, metavar="FOLDER_OR_ZIP")
        parser.add_argument("--slug", help="the course's short name; by default, the folder's or zip's name")
        parser.add_argument("--owner", metavar="USERNAME", help="a teacher; by default, every teacher may use it")

    def handle(self, *args: Any, path: Path, slug: str | None, owner: str | None, **options: Any) -> None:
        if slug is not None and slug != slug_for(slug, Course):
            raise CommandError(f"“{slug}” cannot be a slug. Try --slug {slug_for(slug, Course)}")
        teacher = User.objects.filter(username=owner).first() if owner else None
        if owner and not (teacher and teacher.teaches):
            raise CommandError(f"No teacher has the username “{owner}”.")
        slug = slug or slug_for(path.resolve().name if path.is_dir() else path.stem, Course)
        try:
            course = exchange.import_course(path, teacher, slug, left_out=self.stderr.write)
        except publishing.InvalidCourse as invalid:
            raise CommandError(f"Nothing was imported.\n{invalid}") from None
        for warning in checking.warnings(contents_of(drafts.of(course))):
            self.stderr.write(f"warning: {warning}")
        self.stdout.write(f"{course.slug}: published version {course.versions.count()}")
