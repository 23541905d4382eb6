import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from rooms.models.messages import Message
from rooms.models.rooms import Room
from rooms.models.runs import Run


class CodeRun(models.Model):
    """One running of a program. With no message it came by the API, and the room is not shown it."""

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        COMPLETED = "completed"
        FAILED = "failed"
        TIMEOUT = "timeout"
        CANCELLED = "cancelled"

    UNFINISHED = (Status.PENDING, Status.RUNNING)

    job_id = models.UUIDField(default=uuid.uuid4, unique=True)
    room = models.ForeignKey(Room, models.CASCADE, related_name="code_runs")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="code_runs", db_index=False)
    message = models.OneToOneField(Message, models.CASCADE, null=True, blank=True, related_name="code_run")
    language = models.CharField(max_length=30)
    code = models.TextField()
    stdin = models.TextField(blank=True)
    env = models.JSONField(default=dict, blank=True, help_text="Emptied when the run ends, since it may hold secrets.")
    ttl = models.PositiveIntegerField(null=True, blank=True)
    network = models.BooleanField(default=False)
    wants_artifacts = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    tries = models.PositiveIntegerField(default=0, help_text="How many times a worker has begun it.")
    stdout = models.TextField(blank=True)
    stderr = models.TextField(blank=True)
    exit_code = models.IntegerField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True, help_text="Empty if the program never ran to a result.")
    error = models.TextField(blank=True)
    files_kept = models.PositiveIntegerField(default=0)
    files_dropped = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["author", "created"], name="code_runs_by_author"),
            models.Index(fields=["created"], condition=Q(status__in=["pending", "running"]), name="unfinished_code"),
            models.Index(fields=["created"], condition=Q(message=None), name="unshown_code"),
        ]

    @property
    def unfinished(self) -> bool:
        return self.status in self.UNFINISHED

    @property
    def succeeded(self) -> bool:
        return self.status == self.Status.COMPLETED and not self.exit_code

    @property
    def went_wrong(self) -> bool:
        """The program is at fault, which it is not in an outage."""
        return self.seconds is not None and not self.succeeded and self.status != self.Status.CANCELLED


class Artifact(models.Model):
    """A file that a program made."""

    code_run = models.ForeignKey(CodeRun, models.CASCADE, related_name="artifacts")
    name = models.CharField(max_length=120)
    file = models.FileField(help_text="Stored under a name of our own.")
    size = models.PositiveIntegerField()
    content_type = models.CharField(max_length=40, help_text="Judged by its content alone.")
    preview = models.TextField(blank=True, help_text="How a text begins.")
    created = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("artifact", args=[self.code_run.room_id, self.pk])

    @property
    def kind(self) -> str:
        return self.content_type.partition("/")[0]


class Aid(models.Model):
    """A model's help, and a visit in which it was given. The reply's audience was helped."""

    reply = models.ForeignKey(Message, models.CASCADE, related_name="aids")
    run = models.ForeignKey(Run, models.CASCADE, related_name="aids")
    visit = models.PositiveIntegerField()
