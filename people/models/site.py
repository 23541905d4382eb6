from django.db import models
from django.utils.translation import gettext_lazy as _


class SiteSettings(models.Model):
    """What administrators set on the settings page. There is at most one row."""

    public_rooms = models.BooleanField(_("Allow public rooms"), default=False)
    student_rooms = models.BooleanField(_("Let students make rooms"), default=False)
    help_text = models.TextField(_("What a student who may need help is shown"), blank=True)

    @classmethod
    def load(cls) -> "SiteSettings":
        return cls.objects.filter(pk=1).first() or cls(pk=1)
