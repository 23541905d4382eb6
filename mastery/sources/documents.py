"""What a file becomes once it is read."""

from dataclasses import dataclass

# What counts as a page in a format that has none.
PAGE_CHARACTERS = 3000


class Unreadable(ValueError):
    """A file gives no text. The message says why, and is fit to show to whoever sent it."""


@dataclass(frozen=True)
class Excerpt:
    source: str
    page: int  # 0 in a lesson, which has no pages
    heading: str
    text: str

    @property
    def cite(self) -> str:
        place = "slide" if self.source.lower().endswith(".pptx") else "p."
        return f"{self.source}, {place} {self.page}" if self.page else self.source


@dataclass(frozen=True)
class Document:
    name: str
    pages: int
    passages: list[Excerpt]
