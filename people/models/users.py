from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    TEACHER = "teacher", _("Teacher")
    REPORTER = "reporter", _("Reporting staff")
    ADMINISTRATOR = "administrator", _("Administrator")


class User(AbstractUser):
    """Anyone on the site. A guest is a student who has given nothing but a name."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(_("name"), max_length=80, blank=True)
    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.STUDENT)
    is_guest = models.BooleanField(default=False, editable=False)
    number = models.CharField(_("student or employee number"), max_length=60, blank=True, db_index=True)

    def __str__(self) -> str:
        return self.name or self.username

    def save(self, *args: object, **kwargs: object) -> None:
        # `createsuperuser` knows only Django's flag; after that the role decides both flags.
        if self._state.adding and self.is_superuser:
            self.role = Role.ADMINISTRATOR
        self.is_superuser = self.role == Role.ADMINISTRATOR
        self.is_staff = self.role != Role.STUDENT
        super().save(*args, **kwargs)  # type: ignore[arg-type]

    @property
    def teaches(self) -> bool:
        """Reporting staff are staff too, but change nothing."""
        return self.role in (Role.TEACHER, Role.ADMINISTRATOR)

    def get_full_name(self) -> str:
        return str(self)

    def get_short_name(self) -> str:
        return str(self)

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()
