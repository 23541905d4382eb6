from typing import Any

from django import template
from django.db.models import Count, Q

from people.models import SchoolClass, User
from rooms.alone import access, placement
from rooms.courses.guiding import Known
from rooms.models import Goal

register = template.Library()


@register.inclusion_tag("alone/list.html", takes_context=True)
def goals_of(context: template.Context, user: User, invite: bool = False) -> dict[str, Any]:
    """With `invite`, a way to name another."""
    goals = access.goals_of(user).annotate(
        skills=Count("course__skills", distinct=True),
        mastered=Count("course__skills", filter=Q(course__skills__masteries__state="mastered"), distinct=True),
    )
    return {"goals": goals, "invite": invite and access.may_name_goals(user), "csrf_token": context.get("csrf_token")}


@register.filter
def goal(school_class: SchoolClass | None) -> Goal | None:
    """The one that a private class was made for."""
    if not (school_class and school_class.private):
        return None
    return Goal.objects.filter(offering__school_class=school_class).first()


@register.filter
def mastered(skills: list[Known]) -> int:
    return sum(known.mastered for known in skills)


@register.filter
def has_goals(user: User) -> bool:
    return access.goals_of(user).exists()


register.filter("quiz_skill", placement.next_skill)
