from django.conf import settings
from django.db import models
from django.db.models import Q

from mastery.models.courses import Course, CourseVersion, Item, Skill
from people.models import SchoolClass


class Evidence(models.Model):
    """One graded answer. A correction supersedes it and appends another."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="evidence", db_index=False)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="evidence")
    item = models.ForeignKey(Item, models.CASCADE, related_name="evidence")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="+", help_text="Where it was given.")
    answer_id = models.BigIntegerField(db_index=True, help_text="Not a foreign key, since answers are in a higher app.")
    score = models.FloatField()
    aided = models.BooleanField(default=False)
    sure = models.BooleanField(default=False)
    misconception = models.TextField(blank=True)
    probe = models.CharField(max_length=10, blank=True, help_text="Its part, if it was asked in a probe.")
    at = models.DateTimeField()
    # The skill's terms as they were, so that editing a course takes nobody's mastery away.
    items = models.PositiveIntegerField()
    threshold = models.FloatField()
    critical = models.BooleanField()
    superseded = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["learner", "skill"], name="evidence_of_a_skill")]
        constraints = [
            models.UniqueConstraint(fields=["answer_id", "item"], condition=Q(superseded=False), name="counted_once")
        ]


class Mastery(models.Model):
    """The fold over a learner's evidence of a skill, kept so that reports need not repeat it."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="masteries", db_index=False)
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="masteries")
    declared = models.CharField(max_length=6, blank=True, help_text="Their own word for their level. Not derived.")
    state = models.CharField(max_length=12, default="not_started")
    estimate = models.FloatField(default=0)
    mistaken = models.BooleanField(default=False, help_text="They only think that they know it.")
    flagged = models.BooleanField(default=False, help_text="They need a teacher's help.")
    answers = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    mastered_at = models.DateTimeField(null=True, blank=True)
    review_since = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "skill"], name="one_mastery_a_skill")]


class Completion(models.Model):
    """Its id is the certificate's number. A correction can withdraw it; an edit to the course cannot."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="completions")
    course = models.ForeignKey(Course, models.PROTECT, related_name="completions")
    version = models.ForeignKey(CourseVersion, models.PROTECT, related_name="+")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="+", help_text="Where it was earned.")
    completed = models.DateTimeField()
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "course"], name="completed_once")]
