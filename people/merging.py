"""Giving a guest's work to the student whose it is."""

from django.db import IntegrityError, models, transaction
from django.utils.translation import gettext_noop

from people import audit, signals
from people.models import Enrolment, User


@transaction.atomic
def merge(guest: User, student: User, actor: User, class_id: int | None = None) -> None:
    """The guest is deleted, which signs out their browser: it proved nothing but a name."""
    if not guest.is_guest or student.is_staff or guest == student:
        raise ValueError("Only a guest can be merged, and only into another student.")
    if not User.objects.select_for_update().filter(pk=guest.pk):
        return  # The form was sent twice.
    signals.merging.send(User, guest=guest, student=student)
    let_in = guest.enrolments.filter(status=Enrolment.Status.ACTIVE).values("school_class")
    student.enrolments.filter(status=Enrolment.Status.WAITING, school_class__in=let_in).update(
        status=Enrolment.Status.ACTIVE
    )
    guest.one_time_codes.all().delete()  # A way into the guest must not become a way into the student.
    move_rows(guest, student)
    signals.merged.send(User, student=student)
    audit.record(actor, gettext_noop("Merged a guest's work"), subject=student, class_id=class_id)
    for user in (guest, student):
        signals.access_changed.send(User, user_id=user.pk)
    guest.delete()


def move_rows(old: models.Model, new: models.Model) -> None:
    """Point every row of every app at `new`. One that `new` already has the like of stays, to go with `old`."""
    for relation in old._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):  # One-to-one fields and many-to-many tables are among these.
            rows = relation.field.model._base_manager.filter(**{relation.field.name: old})
            change = {relation.field.name: new}
            if not _updated(rows, change):
                for pk in list(rows.values_list("pk", flat=True)):
                    _updated(rows.filter(pk=pk), change)


def _updated(rows: models.QuerySet[models.Model], change: dict[str, models.Model]) -> bool:
    try:
        with transaction.atomic():
            rows.update(**change)
    except IntegrityError:
        return False
    return True
