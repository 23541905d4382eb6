from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.codes import new_code


class SchoolClass(models.Model):
    class Joining(models.TextChoices):
        OPEN = "open", _("Anyone with the class code")
        APPROVED = "approved", _("Anyone with the class code, once a teacher approves")
        PERSONAL = "personal", _("Only with a personal code")

    name = models.CharField(_("name"), max_length=120)
    code = models.CharField(max_length=20, unique=True, default=new_code)
    joining = models.CharField(_("who can join"), max_length=10, choices=Joining, default=Joining.OPEN)
    teachers = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="classes_taught")
    reporters = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="classes_reported")
    archived = models.BooleanField(default=False)
    private = models.BooleanField(default=False, editable=False, help_text="One person learns alone in it.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("class")
        verbose_name_plural = _("classes")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/admin/class/{self.pk}/"


class Enrolment(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting for approval")
        ACTIVE = "active", _("Active")
        INACTIVE = "inactive", _("Deactivated")

    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="enrolments")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrolments")
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    on_roster = models.BooleanField(default=False, help_text="A teacher listed them; they did not name themselves.")
    personal_code = models.CharField(max_length=20, unique=True, null=True, blank=True)
    details = models.JSONField(default=dict, blank=True, help_text="The roster's extra columns, for reports.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["school_class", "student"], name="enrolled_once")]
