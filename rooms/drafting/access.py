"""A drafting is seen by whoever may edit its course: the owner and administrators."""

from django.shortcuts import get_object_or_404

from mastery.access import editable_by
from people.models import User
from rooms.models import Drafting


def drafting_for(teacher: User, slug: str) -> Drafting:
    found = Drafting.objects.filter(course__in=editable_by(teacher)).select_related("course")
    return get_object_or_404(found, course__slug=slug)
