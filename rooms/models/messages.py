from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from rooms.models.rooms import Room
from rooms.models.runs import Answer, Run


class Message(models.Model):
    class Kind(models.TextChoices):
        CONTENT = "content"
        QUESTION = "question"
        HINT = "hint"
        SOLUTION = "solution"
        EXAMPLE = "example"  # Another question, with its solution.
        NOTICE = "notice"
        ANSWER = "answer"
        FEEDBACK = "feedback"
        PICTURE = "picture"
        ASSESSMENT = "assessment"
        CHAT = "chat"
        REPLY = "reply"  # A model's side of a chat.
        ANNOUNCEMENT = "announcement"  # From a teacher's dashboard.
        CODE = "code"  # A program that somebody ran.

    class Outcome(models.TextChoices):
        """Why a model's reply is not whole."""

        STOPPED = "stopped", _("Stopped")
        FAILED = "failed", _("The model is not answering just now. Try again in a while.")
        REFUSED = "refused", _("The model would not take this. Try shorter or different words.")
        CANNOT_SEE = "cannot_see", _("This model could not look at the picture. Try another, or use words.")
        CANNOT_DRAW = "cannot_draw", _("This model cannot draw pictures.")
        CAPPED = "capped", _("The site has reached this month’s limit for model use. An administrator can raise it.")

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
    # The rest is for chat, where `label` names the model that is spoken to, or speaks.
    key = models.UUIDField(null=True, blank=True, help_text="Made by the browser, so that a resend is recognised.")
    replies_to = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="reply")
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    has_picture = models.BooleanField(default=False)
    edited = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)
    tutoring = models.JSONField(
        null=True, blank=True, help_text="Set on both sides of a talk with the tutor: its tool, skill and passages."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["room", "seq"], name="one_message_a_place"),
            models.UniqueConstraint(
                fields=["room", "author", "key"], condition=Q(key__isnull=False), name="chat_sent_once"
            ),
        ]
        indexes = [
            models.Index(fields=["created"], condition=Q(task__isnull=False), name="unwritten_messages"),
            models.Index(fields=["room", "amendment"], condition=Q(amendment__gt=0), name="amended_messages"),
            models.Index(fields=["author", "created"], condition=Q(author__isnull=False), name="recent_messages"),
        ]

    @property
    def words(self) -> str:
        return self.answer.text if self.answer else self.text


class ChatPicture(models.Model):
    """A picture that was shown to a model, or drawn by one."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="picture")
    jpeg = models.BinaryField()
