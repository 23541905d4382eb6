"""The data directory, and what is made in it on first use."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

LONGEST_SOCKET_PATH = 100  # The kernel allows 104 bytes on macOS and 108 on Linux.


def open_data_dir(path: str | Path) -> Path:
    folder = Path(path).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / "secret_key").exists():
            # Linking a finished file means that processes starting together agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.link(draft.name, folder / "secret_key")
        # SQLite would create its file readable by every account on the machine.
        if not (folder / "db.sqlite3").exists():
            (folder / "db.sqlite3").touch(mode=0o600)
    except OSError as error:
        raise ImproperlyConfigured(f"OPENCOMPLETION_DATA_DIR ({folder}) cannot be written: {error.strerror}") from None
    return folder


def socket_dir(data_dir: Path) -> Path:
    """A folder that only this account can enter, with a path short enough for a socket."""
    folder = data_dir / "run"
    if len(os.fsencode(folder / "model.sock")) > LONGEST_SOCKET_PATH:
        secret = hashlib.sha256(os.fsencode(data_dir) + (data_dir / "secret_key").read_bytes())
        folder = Path("/tmp") / f"opencompletion-{secret.hexdigest()[:20]}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid not in (os.geteuid(), data_dir.stat().st_uid):
        raise ImproperlyConfigured(f"{folder} belongs to another account; remove it")
    return folder
