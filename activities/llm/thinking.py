"""Keep a reasoning model's thinking text from everyone."""

from collections.abc import Callable

OPEN, CLOSE = "<think>", "</think>"


def visible(text: str) -> str:
    """What follows the last closing tag, up to any block that was never closed."""
    return text.rpartition(CLOSE)[2].partition(OPEN)[0].strip()


def untagged(text: str) -> bool:
    """Whether the server's chat template opened the block, so that the reply only closes it."""
    before, closed, _ = text.partition(CLOSE)
    return bool(closed) and OPEN not in before


class Relay:
    """Hands a listener the visible part of a growing reply, each piece once."""

    def __init__(self, listener: Callable[[str], None]) -> None:
        self._listener = listener
        self._sent = ""

    def offer(self, so_far: str, *, may_be_thinking: bool) -> None:
        if may_be_thinking and CLOSE not in so_far:
            return
        at = so_far.rfind("<", -len(CLOSE))
        if at >= 0 and so_far[at:] != CLOSE and (OPEN.startswith(so_far[at:]) or CLOSE.startswith(so_far[at:])):
            so_far = so_far[:at]  # this may be the start of a tag
        self.show(visible(so_far))

    def show(self, text: str) -> None:
        # A second try may word things differently, and what was shown cannot be taken back.
        if len(text) > len(self._sent) and text.startswith(self._sent):
            piece, self._sent = text[len(self._sent) :], text
            self._listener(piece)
