"""The account that owns what a model drafts for someone learning alone, which keeps it off everybody's shelves."""

from django.db.models import Q

from people.models import Role, User

USERNAME = "learning alone"  # No form allows a space, so nobody else can have it.
NOT_KEPT = ~Q(owner__username=USERNAME)


def account() -> User:
    """Nobody can sign in to it."""
    terms = {"role": Role.TEACHER, "is_active": False, "password": "!"}
    return User.objects.get_or_create(username=USERNAME, defaults=terms)[0]
