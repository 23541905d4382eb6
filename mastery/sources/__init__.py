"""A teacher's documents: read into passages, kept with a course, and searched."""
