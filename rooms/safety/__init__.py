"""Keeping a room safe for a school."""
