import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from activities import attachments, drafts
from activities.models import Activity
from activities.studio import media


class Command(BaseCommand):
    help = "Print an activity's published source as it was written, in UTF-8."
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--zip", dest="target", type=Path, metavar="FILE", help="write a zip that has its media too"
        )
        parser.add_argument("--draft", action="store_true", help="export the draft in place of the published version")

    def handle(self, *args: Any, slug: str, target: Path | None, draft: bool, **options: Any) -> None:
        activity = Activity.objects.filter(slug=slug).first()
        if activity is None:
            near = get_close_matches(slug, Activity.objects.values_list("slug", flat=True), 1)
            hint = f" Did you mean “{near[0]}”?" if near else ""
            raise CommandError(f"No activity has the slug “{slug}”.{hint}")
        version = drafts.of(activity) if draft else activity.published
        if version is None:
            raise CommandError(f"“{slug}” has not been published. Add --draft to export its draft.")
        if target:
            try:
                with target.open("wb") as file:
                    media.write_zip(file, activity, version.source)
            except OSError as error:
                raise CommandError(f"{target} cannot be written: {error}") from None
            return
        if attachments.used_in(activity, version.source):
            self.stderr.write("This activity shows media. Use --zip FILE to export that too.")
        # As bytes, so that neither the locale nor newline translation can change it.
        sys.stdout.buffer.write(version.source.encode())
