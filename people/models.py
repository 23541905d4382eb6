from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    TEACHER = "teacher", _("Teacher")
    ADMINISTRATOR = "administrator", _("Administrator")


class User(AbstractUser):
    """Anyone on the site. A guest is a student who has given nothing but a name."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(_("name"), max_length=80, blank=True)
    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.STUDENT)
    is_guest = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return self.name or self.username

    def save(self, *args: object, **kwargs: object) -> None:
        # `createsuperuser` knows only Django's flag; after that the role decides both flags.
        if self._state.adding and self.is_superuser:
            self.role = Role.ADMINISTRATOR
        self.is_superuser = self.role == Role.ADMINISTRATOR
        self.is_staff = self.role != Role.STUDENT
        super().save(*args, **kwargs)  # type: ignore[arg-type]

    def get_full_name(self) -> str:
        return str(self)

    def get_short_name(self) -> str:
        return str(self)
