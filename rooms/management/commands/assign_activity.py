from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from activities.models import Activity
from rooms.access import Refused
from rooms.assigning import assign
from rooms.management.classes import classes_named
from rooms.models import Assignment


class Command(BaseCommand):
    help = "Make a link for students to play an activity, and print its path."
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--together", action="store_true", help="everyone plays in one room")
        parser.add_argument("--class", metavar="NAME", help="set it for this class, not for anyone with the link")

    def handle(self, *args: Any, slug: str, together: bool, **options: Any) -> None:
        activity = Activity.objects.filter(slug=slug).first()
        if activity is None:
            raise CommandError(f"There is no activity with the slug “{slug}”.")
        mode = Assignment.Mode.TOGETHER if together else Assignment.Mode.OWN
        classes = [] if options["class"] is None else classes_named(options["class"])
        if len(classes) > 1:
            raise CommandError(f"Several classes are called “{options['class']}”. Rename one, or assign from its page.")
        try:
            assignment = assign(activity, activity.owner, mode, school_class=classes[0] if classes else None)
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        self.stdout.write(assignment.get_absolute_url())
