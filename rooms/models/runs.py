import json

from django.conf import settings
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from activities.engine import State
from activities.models import Step, Version
from mastery.models import Skill
from mastery.scoring import PASSING_SCORE
from rooms.models.rooms import Room

STANDING = ("waiting", "done", "late")  # A student has at most one answer of these statuses to each asking.
DISMISSALS = ("off_topic", "limited_effort")  # They have no score, but a right answer can be mistaken for either.
DOUBTED = Q(appealed__isnull=False) | Q(provisional=True)  # A query must say just this to use the index of them.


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

    class Purpose(models.TextChoices):
        """Why one item is being asked by itself, in a course's room."""

        PRACTICE = "practice"
        PROBE = "probe"

    room = models.ForeignKey(Room, models.CASCADE, related_name="runs")
    purpose = models.CharField(max_length=10, choices=Purpose, blank=True)
    skill = models.ForeignKey(Skill, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    sitting = models.PositiveIntegerField(default=0, help_text="With a purpose, the first message of its sitting.")
    ending = models.CharField(max_length=10, blank=True, help_text="How its sitting ended, if it was the last of one.")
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
    revealed_at = models.PositiveIntegerField(default=0, help_text="The revision whose spread the teacher has shown.")
    # Kept beside the state, so that a dashboard need not parse every run.
    at_step = models.ForeignKey(Step, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    misses = models.PositiveIntegerField(default=0)
    moved = models.DateTimeField(default=timezone.now, help_text="When the latest turn was committed.")
    turn_seq = models.PositiveIntegerField(default=0, help_text="The first message of the latest turn.")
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
        UNSURE = "unsure"  # Its author was asked to say more, or to pick. It counts for nothing.
        CONTINUED = "continued"  # It was unsure, and a later answer has taken its place.

    run = models.ForeignKey(Run, models.CASCADE, related_name="answers")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="answers")
    key = models.UUIDField(help_text="Made by the browser, so that a resend is recognised.")
    seen = models.PositiveIntegerField(help_text="The run's revision on its author's screen, which names the visit.")
    text = models.TextField()
    is_program = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    notice = models.TextField(blank=True, help_text="Why it is waiting or failed, for students.")
    fault = models.TextField(blank=True, help_text="Why it failed, for the teacher.")
    asked_in = models.TextField(blank=True, help_text="In a led room, the run's state as asked, until it is graded.")
    certainty = models.CharField(max_length=8, blank=True, help_text="Its author's word: sure, or guessing.")
    aided = models.BooleanField(default=False, help_text="A model had helped its author in this visit.")
    # The rest is set by the turn that applies it.
    step = models.ForeignKey(Step, models.PROTECT, null=True, blank=True, related_name="answers")
    visit = models.PositiveIntegerField(null=True, blank=True)
    bucket = models.TextField(blank=True)
    score = models.FloatField(null=True, blank=True, help_text="Empty when the bucket gives no evidence.")
    rescored = models.BooleanField(default=False, help_text="A course's score for the bucket replaced the activity's.")
    plain_score = models.FloatField(null=True, blank=True, help_text="The activity's, if it was replaced.")
    used_attempt = models.BooleanField(default=False)
    tests = models.JSONField(default=list, blank=True, help_text="What its author may know of a program's tests.")
    offered = models.JSONField(default=list, blank=True, help_text="On a menu, each button's label and bucket.")
    added = models.TextField(blank=True, help_text="What was sent, if `text` also holds an earlier, unsure answer.")
    by_model = models.BooleanField(default=False, help_text="A model marked it, on a step that can be passed.")
    provisional = models.BooleanField(default=False, help_text="The model was unsure, and no teacher has looked yet.")
    appealed = models.DateTimeField(null=True, blank=True, help_text="When its author said that they were right.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["author", "key"], name="answer_sent_once"),
            models.UniqueConstraint(
                fields=["run", "author", "seen"], condition=Q(status__in=STANDING), name="one_answer_an_asking"
            ),
        ]
        indexes = [
            models.Index(fields=["created"], condition=Q(status="waiting"), name="waiting_answers"),
            models.Index(fields=["run"], condition=DOUBTED, name="doubted_answers"),
            # All that results read, in the order that they read it.
            models.Index(fields=["run", "author", "id", "step", "score", "provisional"], name="marks_of_a_run"),
        ]

    @staticmethod
    def scored(score: float | None, plain: float | None) -> dict[str, object]:
        """The fields that give an answer this score, where its activity gives `plain`."""
        return {"score": score, "rescored": score != plain, "plain_score": None if score == plain else plain}

    @property
    def activity_score(self) -> float | None:
        return self.plain_score if self.rescored else self.score

    @property
    def sent(self) -> str:
        return self.added or self.text

    @property
    def can_be_appealed(self) -> bool:
        """Unless a teacher has already decided it."""
        if not self.by_model or self.appealed:
            return False
        return self.bucket in DISMISSALS if self.score is None else self.score < PASSING_SCORE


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
