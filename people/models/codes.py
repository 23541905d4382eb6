from django.conf import settings
from django.db import models


class OneTimeCode(models.Model):
    """Signs somebody in once: it was emailed to them, or a teacher made it for a new device."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="one_time_codes")
    digest = models.CharField(max_length=64, db_index=True)
    emailed = models.BooleanField()
    expires = models.DateTimeField()


class Guess(models.Model):
    """A wrong code or password, counted against a browser, an address or an account."""

    key = models.CharField(max_length=64, db_index=True, help_text="Hashed, so that no address or name is kept.")
    expires = models.DateTimeField(db_index=True)
