"""Drafting a course from a teacher's documents. The model fills small structures, and our code writes the YAML."""
