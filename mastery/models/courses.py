from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from activities.models import Activity, Step
from people.models import SchoolClass


class Course(models.Model):
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    title = models.TextField()
    description = models.TextField(blank=True)
    # The sample, and a course imported by command, have no owner: every teacher may use them.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="courses")
    draft = models.JSONField(help_text="The outline being edited.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts saves, so that a stale one is noticed.")
    published = models.ForeignKey("CourseVersion", models.SET_NULL, null=True, blank=True, related_name="+")
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.slug])


class CourseVersion(models.Model):
    """One publishing of a course. It never changes."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    outline = models.JSONField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "number"], name="one_course_version_a_number")]


class Skill(models.Model):
    """Derived at publishing, like parts and items. One that has gone is archived, so that its evidence is kept."""

    class Criticality(models.TextChoices):
        CRITICAL = "critical", _("Critical")
        RECOMMENDED = "recommended", _("Recommended")
        CONTEXTUAL = "contextual", _("Contextual")

    course = models.ForeignKey(Course, models.CASCADE, related_name="skills")
    key = models.TextField()
    title = models.TextField()
    summary = models.TextField(blank=True)
    criticality = models.CharField(max_length=12, choices=Criticality)
    threshold = models.FloatField()
    prerequisites = models.JSONField(default=list, help_text="Keys of skills in the same course.")
    item_count = models.PositiveIntegerField(default=0)
    has_probe = models.BooleanField(default=False, help_text="It has an item for each part of the probe.")
    position = models.PositiveIntegerField()
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_skill_a_key")]

    def __str__(self) -> str:
        return self.title

    @property
    def critical(self) -> bool:
        return self.criticality == self.Criticality.CRITICAL


class Part(models.Model):
    """An activity's place in a published course."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="parts")
    activity = models.ForeignKey(Activity, models.PROTECT, related_name="parts")
    required = models.BooleanField(default=True)
    pass_mark = models.PositiveSmallIntegerField(null=True, blank=True, help_text="A percentage.")
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["course", "activity"], name="one_part_an_activity")]


class Item(models.Model):
    """A question that gives evidence of a skill."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="items")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="items")
    identity = models.UUIDField(db_index=True, help_text="The step's.")
    step = models.ForeignKey(Step, models.CASCADE, related_name="+", help_text="In the latest version that has it.")
    level = models.CharField(max_length=10, default="apply")
    probe = models.CharField(max_length=10, blank=True)
    scores = models.JSONField(default=dict, help_text="The teacher's own score for some buckets; null for no evidence.")
    retired = models.BooleanField(default=False, help_text="No longer asked, though its evidence stands.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "identity"], name="one_item_a_step")]


class Offering(models.Model):
    """A course that has been set for a class."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="offerings")
    school_class = models.ForeignKey(SchoolClass, models.PROTECT, related_name="offerings")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="offerings")
    due = models.DateTimeField(null=True, blank=True)
    closed = models.BooleanField(default=False, help_text="Students no longer see it. Its results are kept.")
    tutor = models.BooleanField(default=False, help_text="Its students may talk to the tutor.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "school_class"], name="offered_once")]

    def __str__(self) -> str:
        return f"{self.course} ({self.school_class})"
