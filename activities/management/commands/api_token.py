from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from activities.api import tokens
from people.models import User


class Command(BaseCommand):
    help = "Make an API token for a teacher and print it, or list or revoke their tokens."
    requires_system_checks: list[str] = []
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["make", "list", "revoke"])
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("name", metavar="NAME", nargs="?", default="", help="what the token is for")

    def handle(self, *args: Any, action: str, username: str, name: str, **options: Any) -> None:
        teacher = User.objects.filter(username=username).first()
        if not teacher or (action == "make" and not (teacher.teaches and teacher.is_active)):
            raise CommandError(f"No teacher has the username {username!r}.")
        if action == "list":
            for token in teacher.api_tokens.order_by("pk"):
                self.stdout.write(token.name)
        elif action == "revoke":
            if not (named := teacher.api_tokens.filter(name=name).first()):
                raise CommandError(f"{username} has no token called {name!r}.")
            tokens.revoke(named, actor=None)
        else:
            try:
                self.stdout.write(tokens.make(teacher, name, actor=None))
            except tokens.CannotMake as error:
                raise CommandError(error) from None
