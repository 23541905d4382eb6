import sys
from difflib import get_close_matches
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from activities.models import Activity


class Command(BaseCommand):
    help = "Print an activity's published source as it was written, in UTF-8."
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        activity = Activity.objects.filter(slug=slug).first()
        if activity is None or activity.published is None:
            near = get_close_matches(slug, Activity.objects.exclude(slug=slug).values_list("slug", flat=True), 1)
            hint = f" Did you mean “{near[0]}”?" if near else ""
            raise CommandError(f"No published activity has the slug “{slug}”.{hint}")
        # As bytes, so that neither the locale nor newline translation can change it.
        sys.stdout.buffer.write(activity.published.source.encode())
