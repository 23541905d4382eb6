from django.conf import settings
from django.db import models
from django.utils import timezone

from rooms.models.messages import Message
from rooms.models.runs import Answer


class AskedQuestion(models.Model):
    """What an answer was graded against, kept only where that can differ from one student to the next."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="asked_question")
    question = models.JSONField()


class Confirmation(models.Model):
    """A teacher's decision on an answer, which is also an example for its step."""

    answer = models.OneToOneField(Answer, models.CASCADE, related_name="confirmation")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    bucket = models.TextField()
    identity = models.UUIDField(db_index=True, help_text="The step's.")
    wording = models.CharField(max_length=64, help_text="A digest of the question, buckets and instructions.")
    circumstances = models.CharField(max_length=64, blank=True, help_text="A digest of what varied with the run.")
    is_example = models.BooleanField(default=True)
    sampled = models.BooleanField(default=False, help_text="A confident grade, drawn at random.")
    # The answer as it was before any teacher decided, for agreement and for undoing.
    was_bucket = models.TextField()
    was_score = models.FloatField(null=True, blank=True)
    was_provisional = models.BooleanField(default=False)
    was_appealed = models.DateTimeField(null=True, blank=True)
    note = models.ForeignKey(Message, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)


class Regrade(models.Model):
    """Grading a step's earlier answers again. Nothing changes until its teacher applies it."""

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    identity = models.UUIDField(help_text="The step's.")
    answer_ids = models.JSONField(default=list)
    done = models.PositiveIntegerField(default=0)
    undecided = models.PositiveIntegerField(default=0, help_text="Left alone, for want of a sure grade.")
    ready = models.BooleanField(default=False)
    notice = models.TextField(blank=True, help_text="Why it is waiting.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["teacher", "identity"], name="one_regrade_a_step")]


class RegradeChange(models.Model):
    regrade = models.ForeignKey(Regrade, models.CASCADE, related_name="changes")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="+")
    was_bucket = models.TextField()
    score = models.FloatField(null=True, blank=True)
    grade = models.JSONField(help_text="The fields of the grade that would be appended.")
