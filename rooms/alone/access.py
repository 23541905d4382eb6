"""Who may learn alone."""

from django.db.models import QuerySet

from people.models import SiteSettings, User
from rooms.access import belongs
from rooms.models import Goal


def may_open_goals(user: User) -> bool:
    return user.teaches or (not user.is_staff and SiteSettings.load().learning_alone)


def may_name_goals(user: User) -> bool:
    """Anyone with an open link can become a new guest, again and again, so a guest must be in a class."""
    return may_open_goals(user) and (not user.is_guest or belongs(user))


def goals_of(user: User) -> QuerySet[Goal]:
    goals = user.goals.select_related("course__drafting", "offering").order_by("-pk")
    return goals if may_open_goals(user) else goals.none()
