from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from activities.models import Activity
from mastery.models import Course


class Drafting(models.Model):
    """A course on its way from documents to publishing. It belongs to the course's owner."""

    class Status(models.TextChoices):
        OUTLINING = "outlining", _("Proposing an outline")
        PROPOSED = "proposed", _("The outline is ready for you")
        WRITING = "writing", _("Writing activities")
        DRAFTED = "drafted", _("Ready to read")
        PUBLISHED = "published", _("Published")

    AT_WORK = (Status.OUTLINING, Status.WRITING)

    course = models.OneToOneField(Course, models.CASCADE, related_name="drafting")
    status = models.CharField(max_length=10, choices=Status, default=Status.OUTLINING, db_index=True)
    stopped = models.BooleanField(default=False, help_text="Cancelled, or given up on. It can be resumed.")
    fault = models.TextField(blank=True, help_text="Why it is waiting, or why it stopped.")
    outages = models.PositiveIntegerField(default=0, help_text="Tries in a row that found no model.")
    not_before = models.DateTimeField(default=timezone.now)
    brief = models.JSONField()
    most_skills = models.PositiveSmallIntegerField(null=True, blank=True)
    plan = models.JSONField(null=True, blank=True)
    revision = models.PositiveIntegerField(default=0, help_text="Counts saves of the plan.")
    unattended = models.BooleanField(default=False, help_text="Nobody is asked to approve the outline.")
    created = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("drafting", args=[self.course.slug])

    @property
    def running(self) -> bool:
        return self.status in self.AT_WORK and not self.stopped

    @property
    def progress(self) -> int:
        """The percentage of its activities that is written."""
        shares = list(self.skills.values_list("percent", flat=True))
        return sum(shares) // len(shares) if shares else 0


class DraftedSkill(models.Model):
    """The activity for one skill of an approved outline."""

    drafting = models.ForeignKey(Drafting, models.CASCADE, related_name="skills")
    key = models.TextField()
    position = models.PositiveIntegerField()
    waiting = models.BooleanField(default=True, help_text="To be written, or to have a step redone.")
    percent = models.PositiveSmallIntegerField(default=0)
    activity = models.ForeignKey(Activity, models.SET_NULL, null=True, blank=True, related_name="+")
    lesson = models.JSONField(null=True, blank=True)
    source = models.TextField(blank=True, help_text="As it was written, so that the teacher's own edits are noticed.")
    how = models.CharField(max_length=10, blank=True)
    problems = models.JSONField(default=list)
    redo_step = models.TextField(blank=True)
    redo_instruction = models.TextField(blank=True)
    redo_revision = models.PositiveIntegerField(default=0, help_text="Of the activity's draft, when it was asked for.")
    fault = models.TextField(blank=True, help_text="Why the last step was not redone.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["drafting", "key"], name="one_activity_a_drafted_skill")]
