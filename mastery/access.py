"""Which courses a teacher may see and change."""

from django.db.models import Q, QuerySet

from mastery.models import Course
from people.keeper import NOT_KEPT
from people.models import User

FOR_EVERYONE = Q(owner=None, published__isnull=False, archived=False)


def editable_by(teacher: User) -> QuerySet[Course]:
    return Course.objects.filter(NOT_KEPT if teacher.is_superuser else Q(owner=teacher))


def visible_to(teacher: User) -> QuerySet[Course]:
    """Those whose published version they may read, export and set for a class."""
    return Course.objects.filter(NOT_KEPT if teacher.is_superuser else Q(owner=teacher) | FOR_EVERYONE)
