"""Sort an answer into one of its step's buckets. Grading never moves a run."""

from activities.grading.classifier import Grade, grade, warm

__all__ = ["Grade", "grade", "warm"]
