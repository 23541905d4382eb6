"""Inviting staff by a link that works once."""
