"""A tutor that teaches from a course's sources, in a learner's own room."""
