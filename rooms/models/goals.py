from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from mastery.models import Course, Offering


class Goal(models.Model):
    """What one person wants to learn alone, with the course that is drafted for it."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="goals")
    text = models.CharField(max_length=200)
    level = models.CharField(max_length=10, blank=True)
    course = models.OneToOneField(Course, models.PROTECT, related_name="goal")
    offering = models.OneToOneField(
        Offering, models.PROTECT, null=True, blank=True, related_name="goal", help_text="Once they have opened it."
    )
    quiz_skipped = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("goal", args=[self.pk])
