"""Read a file into passages."""

from mastery.sources.documents import Document, Excerpt, Unreadable

__all__ = ["Document", "Excerpt", "Unreadable"]
