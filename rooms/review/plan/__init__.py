"""Improving a step from its misses: rewritten grading instructions, and new buckets."""
