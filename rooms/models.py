import json
import secrets
import uuid

from django.conf import settings
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from activities.engine import State
from activities.models import Activity, Step, Version

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that is easily read as another.


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _letter in range(10))


class Assignment(models.Model):
    """An activity that a teacher has opened to whoever has its link."""

    class Mode(models.TextChoices):
        OWN = "own", _("Each at their own pace")
        TOGETHER = "together", _("Together in one room")

    activity = models.ForeignKey(Activity, models.PROTECT, related_name="assignments")
    # Empty for a link made by command, whose results only administrators see.
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="assignments")
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.OWN)
    code = models.CharField(max_length=20, unique=True, default=new_code)
    closed = models.BooleanField(default=False, help_text="Nobody new can join.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.activity} ({self.code})"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.code])


class Room(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="rooms")
    last_seq = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.id])


class Membership(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    joined = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "user"], name="member_once")]


class Picture(models.Model):
    """A plot or a board that a script drew. It is a row so that it is committed with its turn."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="pictures")
    png = models.BinaryField()

    def get_absolute_url(self) -> str:
        return reverse("picture", args=[self.room_id, self.pk])


class Run(models.Model):
    """One playing of an activity, on the version that it began with."""

    class Status(models.TextChoices):
        PLAYING = "playing", _("In progress")
        COMPLETED = "completed", _("Completed")
        CANCELLED = "cancelled", _("Cancelled")

    room = models.ForeignKey(Room, models.CASCADE, related_name="runs")
    version = models.ForeignKey(Version, models.PROTECT, related_name="runs")
    status = models.CharField(max_length=10, choices=Status, default=Status.PLAYING)
    succeeded = models.BooleanField(default=False, help_text="The activity set activity_completed.")
    # Text, because PostgreSQL's JSON type reorders keys and scripts can depend on their order.
    state_json = models.TextField(default="{}")
    scored_steps = models.JSONField(default=list, help_text="Keys of the visited steps that can be passed.")
    board = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    revision = models.PositiveIntegerField(default=0, help_text="Turns committed so far.")
    asked_at = models.PositiveIntegerField(default=0, help_text="The revision that first showed this question.")
    missed_at = models.PositiveIntegerField(default=0, help_text="The revision that showed the latest miss.")
    started = models.DateTimeField(default=timezone.now)
    ended = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["room"], condition=Q(status="playing"), name="one_run_at_a_time")
        ]

    @property
    def state(self) -> State:
        return State.from_json(json.loads(self.state_json))


def latest_status(room: str) -> Subquery:
    """For annotating rows with the status of their room's latest run."""
    return Subquery(Run.objects.filter(room=OuterRef(room)).order_by("-pk").values("status")[:1])


class Answer(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        LATE = "late"  # The room had moved on, so it was kept but not graded.
        FAILED = "failed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="answers")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="answers")
    key = models.UUIDField(help_text="Made by the browser, so that a resend is recognised.")
    seen = models.PositiveIntegerField(help_text="The run's revision on its author's screen, which names the visit.")
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    notice = models.TextField(blank=True, help_text="Why it is waiting or failed, for students.")
    fault = models.TextField(blank=True, help_text="Why it failed, for the teacher.")
    # The rest is set by the turn that applies it.
    step = models.ForeignKey(Step, models.PROTECT, null=True, blank=True, related_name="answers")
    visit = models.PositiveIntegerField(null=True, blank=True)
    bucket = models.TextField(blank=True)
    score = models.FloatField(null=True, blank=True, help_text="Empty when the bucket gives no evidence.")
    used_attempt = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["author", "key"], name="answer_sent_once"),
            models.UniqueConstraint(
                fields=["run", "author", "seen"], condition=~Q(status="failed"), name="one_answer_an_asking"
            ),
        ]
        indexes = [models.Index(fields=["created"], condition=Q(status="waiting"), name="waiting_answers")]


class Grade(models.Model):
    """How an answer was sorted. Grades are only ever appended."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="grades")
    bucket = models.TextField()
    probabilities = models.JSONField(default=dict)
    stage = models.CharField(max_length=20)
    model = models.TextField(blank=True)
    prompt_version = models.TextField(blank=True)
    rendered_input = models.TextField(blank=True)
    provisional = models.BooleanField(default=False)
    superseded_by = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="supersedes")
    created = models.DateTimeField(default=timezone.now)


class Message(models.Model):
    class Kind(models.TextChoices):
        CONTENT = "content"
        QUESTION = "question"
        HINT = "hint"
        NOTICE = "notice"
        ANSWER = "answer"
        FEEDBACK = "feedback"
        PICTURE = "picture"
        ASSESSMENT = "assessment"

    room = models.ForeignKey(Room, models.CASCADE, related_name="messages", db_index=False)
    seq = models.PositiveIntegerField(help_text="Counts from 1 in each room, with no gaps.")
    run = models.ForeignKey(Run, models.CASCADE, related_name="messages")
    kind = models.CharField(max_length=12, choices=Kind)
    label = models.TextField(blank=True)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    answer = models.OneToOneField(Answer, models.CASCADE, null=True, blank=True, related_name="message")
    # When set, only this learner and their teachers see it.
    audience = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    task = models.JSONField(null=True, blank=True, help_text="What a model has still to write here.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "seq"], name="one_message_a_place")]
        indexes = [models.Index(fields=["created"], condition=Q(task__isnull=False), name="unwritten_messages")]
