from django.db import models
from django.utils import timezone


class CachedReply(models.Model):
    """What a model wrote for a draft. Nothing here says who asked."""

    key = models.CharField(primary_key=True, max_length=64, help_text="A digest of the whole request.")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
