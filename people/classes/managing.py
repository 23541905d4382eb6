"""Changes to a class itself."""

from django.db import transaction
from django.utils.translation import gettext_noop

from people import audit
from people.classes.forms import ClassForm
from people.codes import new_code
from people.models import SchoolClass, User
from people.signals import access_changed


@transaction.atomic
def create(name: str, teacher: User) -> SchoolClass:
    school_class = SchoolClass.objects.create(name=name)
    school_class.teachers.add(teacher)
    audit.record(teacher, gettext_noop("Made a class"), class_id=school_class.pk)
    return school_class


@transaction.atomic
def change(form: ClassForm, teacher: User) -> None:
    school_class = form.instance
    before = {*school_class.teachers.all(), *school_class.reporters.all()}
    form.save()
    after = {*school_class.teachers.all(), *school_class.reporters.all()}
    for colleague in before ^ after:
        action = gettext_noop("Gave access to a class") if colleague in after else gettext_noop("Took access away")
        audit.record(teacher, action, subject=colleague, class_id=school_class.pk)
        access_changed.send(User, user_id=colleague.pk)
    if changed := [field for field in form.changed_data if field in ("name", "joining")]:
        audit.record(teacher, gettext_noop("Changed a class"), class_id=school_class.pk, detail=", ".join(changed))


@transaction.atomic
def replace_code(school_class: SchoolClass, teacher: User) -> None:
    school_class.code = new_code()
    school_class.save(update_fields=["code"])
    audit.record(teacher, gettext_noop("Replaced a class code"), class_id=school_class.pk)


@transaction.atomic
def set_archived(school_class: SchoolClass, teacher: User, archived: bool) -> None:
    school_class.archived = archived
    school_class.save(update_fields=["archived"])
    action = gettext_noop("Archived a class") if archived else gettext_noop("Restored a class")
    audit.record(teacher, action, class_id=school_class.pk)
