"""A teacher checks grades, and grading learns from what they decide."""
