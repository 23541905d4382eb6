from django import template

from mastery.models import Offering
from people.models import User
from reports.teaching.needs import Need, needs_in

register = template.Library()


@register.simple_tag
def classes_needing_help(teacher: User) -> list[tuple[Offering, list[Need]]]:
    """Their own classes' open courses, even for an administrator, with the most urgent first."""
    theirs = Offering.objects.filter(school_class__in=teacher.classes_taught.filter(archived=False), closed=False)
    offerings = list(theirs.select_related("course", "school_class").order_by("pk"))
    needs = needs_in(offerings)
    found = [(offering, needs[offering.pk]) for offering in offerings if needs[offering.pk]]
    return sorted(found, key=lambda each: each[1][0].urgency, reverse=True)
