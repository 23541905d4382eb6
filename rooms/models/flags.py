from django.conf import settings
from django.db import models
from django.utils import timezone

from rooms.models.messages import Message


class Flag(models.Model):
    """A message that a teacher should look at."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="flags")
    concern = models.CharField(max_length=20)
    text = models.TextField(help_text="As it read then, since its author may change it.")
    reporter = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    handled = models.DateTimeField(null=True, blank=True)
