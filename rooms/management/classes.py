"""Finding a class by the name given to a command."""

from django.core.management import CommandError

from people.models import SchoolClass


def classes_named(name: str) -> list[SchoolClass]:
    """Case and spacing matter only where they tell two classes apart."""
    classes = list(SchoolClass.objects.filter(private=False))
    found = [each for each in classes if each.name == name] or [
        each for each in classes if each.name.casefold().split() == name.casefold().split()
    ]
    if not found:
        raise CommandError(f"There is no such class: “{name}”.")
    return found
