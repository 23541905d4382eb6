from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.urls import reverse

from mastery import samples
from mastery.models import Course
from people.models import Role, User
from rooms.access import Refused
from rooms.demo import classroom


class Command(BaseCommand):
    help = "Fill a demonstration class with simulated learners, so that the reports have something to show."
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--learners", type=int, default=24, metavar="N", help="how many (default 24)")
        parser.add_argument("--course", metavar="SLUG", help="a published course (default: the sample)")
        parser.add_argument("--teacher", metavar="USERNAME", help="who teaches it (default: the first administrator)")
        parser.add_argument("--remove", action="store_true", help="delete the class, its learners and their results")

    def handle(self, *args: Any, remove: bool, **options: Any) -> None:
        try:
            if remove:
                count = classroom.remove()
                self.stdout.write(f"Simulated learners removed: {count}." if count else "There was nothing to remove.")
            else:
                self.fill(options["learners"], options["course"], options["teacher"])
        except Refused as refusal:
            raise CommandError(str(refusal)) from None

    def fill(self, size: int, slug: str | None, username: str | None) -> None:
        if not 1 <= size <= classroom.MOST_LEARNERS:
            raise CommandError(f"--learners must be from 1 to {classroom.MOST_LEARNERS}.")
        teacher = teacher_named(username)
        offering = classroom.open_class(course_named(slug), teacher, size)
        for learner in classroom.study(offering):
            if self.stderr.isatty():
                self.stderr.write(f"{learner} of {size}\r", style_func=str, ending="")
        self.stdout.write(f"“{classroom.NAME}” has taken “{offering.course}”. Sign in as {teacher.username} and open:")
        self.stdout.write(reverse("offering", args=[offering.pk]))


def course_named(slug: str | None) -> Course:
    if slug is None:
        samples.load()
        slug = samples.DEMONSTRATED
    course = Course.objects.filter(slug=slug, published__isnull=False).first()
    if course is None:
        raise CommandError(f"There is no published course with the slug “{slug}”. Name one with --course.")
    return course


def teacher_named(username: str | None) -> User:
    staff = User.objects.filter(is_active=True).order_by("pk")
    if username is None:
        if administrator := staff.filter(role=Role.ADMINISTRATOR).first():
            return administrator
        raise CommandError("The class needs a teacher. Create the administrator first, or name one with --teacher.")
    teacher = staff.filter(username=username).first()
    if teacher is None or not teacher.teaches:
        raise CommandError(f"There is no teacher with the username “{username}”.")
    return teacher
