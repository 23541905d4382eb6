from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from activities.models import Step
from rooms.models.runs import Answer


class Proposal(models.Model):
    """Rewritten grading instructions for one step, and how they scored. A teacher keeps one for each step."""

    class Status(models.TextChoices):
        WORKING = "working"
        READY = "ready"
        FAILED = "failed"

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    step = models.ForeignKey(Step, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.WORKING)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    model = models.TextField(blank=True)
    fault = models.TextField(blank=True)
    kept_aside = models.JSONField(default=list, help_text="The confirmations to score it on.")
    marks = models.JSONField(default=list, help_text="For each so far, whether right before and after; null if gone.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["created"], condition=Q(status="working"), name="unfinished_proposals")]


class ProposalSource(models.Model):
    """A miss that a proposal is written from."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="sources")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="+")


@receiver(post_delete, sender=ProposalSource)
def _erase_with_its_source(instance: ProposalSource, **_signal: Any) -> None:
    """It may repeat the answer's words, so it must not outlive them."""
    Proposal.objects.filter(pk=instance.proposal_id).delete()
