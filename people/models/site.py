from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from people.models.users import Role


class SiteSettings(models.Model):
    """What administrators set on the settings page. There is at most one row."""

    class Security(models.TextChoices):
        STARTTLS = "starttls", _("STARTTLS (usually port 587)")
        TLS = "tls", _("TLS (usually port 465)")
        NONE = "none", _("None")

    class Retention(models.IntegerChoices):
        FOR_EVER = 0, _("Until somebody erases it")
        SIX_MONTHS = 6, _("For 6 months after their last activity")
        ONE_YEAR = 12, _("For 1 year after their last activity")
        TWO_YEARS = 24, _("For 2 years after their last activity")
        THREE_YEARS = 36, _("For 3 years after their last activity")
        FIVE_YEARS = 60, _("For 5 years after their last activity")
        SEVEN_YEARS = 84, _("For 7 years after their last activity")

    public_rooms = models.BooleanField(_("Allow public rooms"), default=False)
    student_rooms = models.BooleanField(_("Let students make rooms"), default=False)
    learning_alone = models.BooleanField(_("Let students learn alone, from courses that a model writes"), default=False)
    code_network = models.BooleanField(_("Let programs sent to the API use the network"), default=False)
    help_text = models.TextField(_("What a student who may need help is shown"), blank=True)
    time_zone = models.CharField(_("Time zone"), max_length=64, blank=True)
    retention_months = models.PositiveSmallIntegerField(
        _("Keep a student’s work"), choices=Retention, default=Retention.FOR_EVER
    )
    endpoints = models.JSONField(default=dict, blank=True, help_text="Shaped like settings.MODELS.")
    model_prices = models.JSONField(default=dict, blank=True, help_text="By the name that a model's server gives it.")
    currency = models.CharField(_("Currency"), max_length=5, default="USD")
    monthly_cap = models.DecimalField(_("Monthly cap"), max_digits=12, decimal_places=2, null=True, blank=True)
    email_host = models.CharField(_("Mail server"), max_length=253, blank=True)
    email_port = models.PositiveIntegerField(_("Port"), default=587)
    email_security = models.CharField(_("Encryption"), max_length=10, choices=Security, default=Security.STARTTLS)
    email_user = models.CharField(_("Username"), max_length=254, blank=True)
    email_password = models.CharField(_("Password"), max_length=1000, blank=True)
    email_from = models.EmailField(_("Send from"), blank=True)

    @classmethod
    def load(cls) -> "SiteSettings":
        return cls.objects.filter(pk=1).first() or cls(pk=1)


class StaffInvitation(models.Model):
    """A link that makes one staff account. It is deleted when used, and only its token's digest is kept."""

    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(_("Role"), max_length=20, choices=Role, default=Role.TEACHER)
    name = models.CharField(_("Who it is for"), max_length=80)
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()
