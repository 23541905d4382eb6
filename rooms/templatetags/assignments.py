from django import template
from django.db.models import QuerySet

from activities.llm import endpoints
from people.models import SchoolClass
from rooms import assigning, overview
from rooms.models import Assignment

register = template.Library()


@register.simple_tag
def assignments_of(school_class: SchoolClass) -> QuerySet[Assignment]:
    """For a page that has already checked that its reader teaches the class."""
    return overview.with_counts(school_class.assignments.select_related("activity"))


@register.simple_tag
def builtin_class_size() -> int | None:
    """None when another model is in use."""
    return None if endpoints.outside() else assigning.BUILTIN_MODEL_CLASS_SIZE
