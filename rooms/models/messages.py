from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from rooms.models.rooms import Room
from rooms.models.runs import Answer, Run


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
        CHAT = "chat"
        REPLY = "reply"  # A model's side of a chat.
        ANNOUNCEMENT = "announcement"  # From a teacher's dashboard.

    room = models.ForeignKey(Room, models.CASCADE, related_name="messages", db_index=False)
    seq = models.PositiveIntegerField(help_text="Counts from 1 in each room, with no gaps.")
    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="messages")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="said")
    kind = models.CharField(max_length=12, choices=Kind)
    label = models.TextField(blank=True)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    answer = models.OneToOneField(Answer, models.CASCADE, null=True, blank=True, related_name="message")
    # When set, only this learner and their teachers see it.
    audience = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    task = models.JSONField(null=True, blank=True, help_text="What a model has still to write here.")
    hidden = models.BooleanField(default=False, help_text="A teacher hid it, and only teachers can read it.")
    amendment = models.PositiveIntegerField(default=0, help_text="The room's count when this was last changed.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "seq"], name="one_message_a_place")]
        indexes = [
            models.Index(fields=["created"], condition=Q(task__isnull=False), name="unwritten_messages"),
            models.Index(fields=["room", "amendment"], condition=Q(amendment__gt=0), name="amended_messages"),
        ]
