from django.db import models
from django.utils import timezone

from mastery.models.courses import Course


class Source(models.Model):
    """A document that a course is drafted or tutored from. The file itself is not kept."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="sources")
    name = models.TextField()
    pages = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="one_source_a_name")]

    def __str__(self) -> str:
        return self.name


class Passage(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="passages")
    position = models.PositiveIntegerField()
    page = models.PositiveIntegerField()
    heading = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["position"]
