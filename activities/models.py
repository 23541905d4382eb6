import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Activity(models.Model):
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    title = models.TextField()
    description = models.TextField(blank=True)
    # Samples, and files imported by command, have no owner: every teacher may use them.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="activities"
    )
    published = models.ForeignKey("Version", models.SET_NULL, null=True, blank=True, related_name="+")
    shared_with = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="shared_activities")
    in_library = models.BooleanField(default=False, help_text="Every teacher may use and copy its published version.")
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "activities"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("activity", args=[self.slug])


class Version(models.Model):
    """One publishing of an activity. It never changes."""

    activity = models.ForeignKey(Activity, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    source = models.TextField()
    has_scripts = models.BooleanField(default=False)
    has_programs = models.BooleanField(default=False)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["activity", "number"], name="one_version_a_number")]

    def __str__(self) -> str:
        return f"{self.activity} (version {self.number})"


class Draft(models.Model):
    """The text being edited, which may have errors."""

    activity = models.OneToOneField(Activity, models.CASCADE, primary_key=True, related_name="draft")
    source = models.TextField()
    based_on = models.ForeignKey(Version, models.SET_NULL, null=True, blank=True, related_name="+")
    revision = models.PositiveIntegerField(default=0, help_text="Counts saves, so that a stale one is noticed.")
    origins = models.JSONField(default=dict, help_text="For each renamed or moved step, the key it was published with.")
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    saved = models.DateTimeField(default=timezone.now)


class Attachment(models.Model):
    """A file that blocks refer to as media/NAME. It never changes, since published versions show it."""

    activity = models.ForeignKey(Activity, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=150)
    file = models.FileField(upload_to="attachments/", max_length=255)
    size = models.PositiveBigIntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["activity", "name"], name="one_attachment_a_name")]

    def __str__(self) -> str:
        return self.name


class Section(models.Model):
    version = models.ForeignKey(Version, models.CASCADE, related_name="sections")
    key = models.TextField()
    title = models.TextField()
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.title


class Step(models.Model):
    section = models.ForeignKey(Section, models.CASCADE, related_name="steps")
    # The same in every version that has this step, so that results survive an edit.
    identity = models.UUIDField(default=uuid.uuid4, db_index=True)
    key = models.TextField(help_text="section_id:step_id")
    title = models.TextField()
    question = models.TextField(blank=True)
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.title


class Translation(models.Model):
    key = models.CharField(max_length=64, primary_key=True)
    text = models.TextField()


class ModelCall(models.Model):
    """The usage log. It holds no prompts or replies."""

    created = models.DateTimeField(default=timezone.now, db_index=True)
    purpose = models.CharField(max_length=20)
    model = models.TextField()
    seconds = models.FloatField()
    input_tokens = models.PositiveIntegerField(null=True, help_text="Empty when the server did not say.")
    output_tokens = models.PositiveIntegerField(null=True, help_text="Empty when the server did not say.")
    waits = models.PositiveIntegerField(default=0, help_text="Times that the server asked us to slow down.")
    failures = models.PositiveIntegerField(default=0)
    ok = models.BooleanField()
    class_id = models.PositiveBigIntegerField(null=True, help_text="The class that it was made for, if any.")


class MonthlyUsage(models.Model):
    """The usage log added up as it is written, so that no page has to read it all."""

    month = models.DateField(help_text="Its first day.")
    purpose = models.CharField(max_length=20)
    model = models.TextField()
    class_id = models.PositiveBigIntegerField(help_text="0 for no class. What a class cost outlives the class.")
    calls = models.PositiveBigIntegerField(default=0)
    failed = models.PositiveBigIntegerField(default=0)
    uncounted = models.PositiveBigIntegerField(default=0, help_text="Replies that came with no count of tokens.")
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["month", "purpose", "model", "class_id"], name="one_total")]


class ApiToken(models.Model):
    """Lets a program call the API in a teacher's name. Only its digest is kept."""

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    used = models.DateTimeField(null=True, blank=True)
