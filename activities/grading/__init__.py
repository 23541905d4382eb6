"""Sort an answer into one of its step's buckets. Grading never moves a run."""

from activities.grading.classifier import Grade, grade, warm
from activities.grading.deciding import Decision, decide
from activities.grading.examples import Example
from activities.grading.wording import similar_groups

__all__ = ["Decision", "Example", "Grade", "decide", "grade", "similar_groups", "warm"]
