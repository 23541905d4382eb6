"""Slow work that every program would repeat. It is done once, in the sandbox, and kept in the data directory."""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from django.conf import settings

from codeexec import sandbox
from codeexec.limits import MB, Limits
from codeexec.local.toolchains import GO_BUILD, SPARE_ADDRESSES, Toolchain

LIMITS = Limits(300, 1024 * MB, 64, disk=512 * MB, output=256 * MB, open_files=1024, spare_addresses=SPARE_ADDRESSES)
LIST_FONTS = """
import json, pathlib, matplotlib, matplotlib.font_manager
folder = pathlib.Path(matplotlib.get_cachedir())
print(json.dumps({f".matplotlib/{file.name}": file.read_text() for file in folder.glob("*.json")}))
"""
GO_PACKAGES = "bufio bytes encoding/json errors fmt math math/rand os regexp sort strconv strings sync time"

_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def fonts() -> dict[str, bytes]:
    """matplotlib's list of the fonts that the sandbox sees, as files for a program's folder."""
    kept = _once(
        f"script-fonts-{version('matplotlib')}.json",
        lambda: sandbox.run([*sandbox.PYTHON, "-c", LIST_FONTS], limits=LIMITS),
    )
    return {name: text.encode() for name, text in json.loads(kept.read_bytes()).items()}


def go_cache(go: Toolchain) -> Path:
    """Go's most used packages, compiled."""
    source = "package main\n" + "".join(f'import _ "{name}"\n' for name in GO_PACKAGES.split()) + "func main() {}"
    argv = ["sh", "-c", f"{GO_BUILD} && tar c .go", str(go.tool)]
    return _once(
        f"go-cache-{go.tool.stat().st_mtime_ns}.tar",
        lambda: sandbox.run(argv, files={"main.go": source.encode()}, shown=go.shown, limits=LIMITS),
    )


def _once(name: str, make: Callable[[], sandbox.Finished]) -> Path:
    kept = Path(settings.DATA_DIR) / name
    with _locks[name]:
        if not kept.exists():
            made = make()
            if made.exit_code:
                raise sandbox.SandboxUnavailable(f"Could not make {name}: {made.stderr.decode(errors='replace')}")
            draft = kept.with_suffix(f".{os.getpid()}")
            draft.write_bytes(made.stdout)
            draft.chmod(0o644)  # for a sandbox that runs as nobody
            draft.replace(kept)
    return kept
