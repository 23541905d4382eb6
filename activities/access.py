"""Which activities a teacher may see and change."""

from django.db.models import Q, QuerySet

from activities.models import Activity
from people.models import User


def editable_by(teacher: User) -> QuerySet[Activity]:
    return Activity.objects.all() if teacher.is_superuser else Activity.objects.filter(owner=teacher)


def visible_to(teacher: User) -> QuerySet[Activity]:
    return Activity.objects.all() if teacher.is_superuser else Activity.objects.filter(Q(owner=teacher) | Q(owner=None))
