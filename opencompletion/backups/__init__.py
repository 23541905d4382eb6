"""One archive of a whole site, and the way back from it. See docs/backups.md."""

import sys


class BackupError(Exception):
    """The message is for whoever ran the command."""


def notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
