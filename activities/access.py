"""Which activities a teacher may see and change."""

from django.db.models import Q, QuerySet

from activities.models import Activity
from people.keeper import NOT_KEPT
from people.models import User

LIBRARY = (Q(owner=None) | Q(in_library=True)) & Q(published__isnull=False, archived=False)


def own_or_shared(teacher: User) -> Q:
    return Q(owner=teacher) | Q(pk__in=teacher.shared_activities.values("pk"))


def owned_by(teacher: User) -> QuerySet[Activity]:
    """Those that they may share, archive and delete."""
    return Activity.objects.filter(NOT_KEPT if teacher.is_superuser else Q(owner=teacher))


def editable_by(teacher: User) -> QuerySet[Activity]:
    """Those whose draft and history they may read and change."""
    return Activity.objects.filter(NOT_KEPT if teacher.is_superuser else own_or_shared(teacher))


def may_edit(teacher: User, activity: Activity) -> bool:
    return editable_by(teacher).filter(pk=activity.pk).exists()


def visible_to(teacher: User) -> QuerySet[Activity]:
    """Those whose published version they may read, assign and copy."""
    return Activity.objects.filter(NOT_KEPT if teacher.is_superuser else own_or_shared(teacher) | LIBRARY)
