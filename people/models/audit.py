from django.conf import settings
from django.db import models
from django.utils import timezone

from people.models.classes import SchoolClass


class AuditEntry(models.Model):
    """Who did what. People are linked, never named in the text, so that erasing one leaves no name behind."""

    created = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=100)
    subject = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    school_class = models.ForeignKey(SchoolClass, models.SET_NULL, null=True, related_name="+")
    detail = models.TextField(blank=True)
