from datetime import datetime

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from activities.models import Activity
from mastery.models import Offering
from people.codes import new_code
from people.models import SchoolClass


class Assignment(models.Model):
    """An activity that a teacher has set for a class or, with no class, for whoever has its link."""

    class Mode(models.TextChoices):
        OWN = "own", _("Each at their own pace")
        TOGETHER = "together", _("Together in one room")
        LED = "led", _("Led by the teacher")

    class Counting(models.TextChoices):
        FIRST = "first", _("The first")
        BEST = "best", _("The best")
        LATEST = "latest", _("The latest")

    activity = models.ForeignKey(Activity, models.PROTECT, related_name="assignments")
    # Empty for a link made by command, whose results only administrators see.
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="assignments")
    school_class = models.ForeignKey(SchoolClass, models.PROTECT, null=True, blank=True, related_name="assignments")
    offerings = models.ManyToManyField(Offering, blank=True, related_name="assignments")
    whole_class = models.BooleanField(default=True, help_text="Otherwise it is only for `students`.")
    students = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="chosen_for")
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.OWN)
    group_size = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Empty for one room.")
    opens = models.DateTimeField(null=True, blank=True)
    due = models.DateTimeField(null=True, blank=True)
    refuse_late = models.BooleanField(default=False, help_text="Otherwise late work is taken, and marked as late.")
    pass_mark = models.PositiveSmallIntegerField(null=True, blank=True, help_text="A percentage.")
    runs_allowed = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Empty for any number.")
    counting = models.CharField(max_length=10, choices=Counting, default=Counting.FIRST)
    model_chat = models.BooleanField(default=False, help_text="Students may talk to a model freely.")
    code = models.CharField(max_length=20, unique=True, default=new_code)
    closed = models.BooleanField(default=False, help_text="Nobody new can join.")
    paused = models.BooleanField(default=False, help_text="Students can neither answer nor chat.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.activity} ({self.code})"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.code])

    @property
    def shared(self) -> bool:
        return self.mode != self.Mode.OWN

    @property
    def plain(self) -> bool:
        """An open link with no terms to judge a student by."""
        terms = (self.school_class_id, self.due, self.pass_mark, self.runs_allowed)
        return self.counting == self.Counting.FIRST and all(term is None for term in terms)

    @property
    def manner(self) -> str:
        if self.group_size:
            return _("Together in groups of %d") % self.group_size
        return self.get_mode_display()

    def refuses_after(self, due: datetime | None) -> bool:
        """Whether it is now too late for a student with this due date."""
        return self.refuse_late and due is not None and timezone.now() > due


class Allowance(models.Model):
    """How an assignment differs for one student."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="allowances")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="allowances")
    due = models.DateTimeField(null=True, blank=True)
    excused = models.BooleanField(default=False)
    reset = models.DateTimeField(null=True, blank=True, help_text="Runs begun before this are kept, but do not count.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_allowance_a_student")]
