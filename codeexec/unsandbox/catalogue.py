"""The languages that Unsandbox runs."""

import threading
import time
from contextlib import suppress

from django.conf import settings

from codeexec.languages import canonical
from codeexec.programs import Unavailable
from codeexec.unsandbox import wire

SECONDS_KEPT, SECONDS_KEPT_IN_OUTAGE, SECONDS_TO_ANSWER = 3600, 60, 3
# Stands in until the service has answered, so that an outage never reads as an unknown language.
PUBLISHED = """bash c clojure cobol commonlisp cpp crystal csharp d dart elixir erlang forth fortran fsharp go groovy
    haskell java javascript julia kotlin lua nim objc ocaml perl php prolog python r raku ruby rust scheme tcl
    typescript v zig"""

_lock = threading.Lock()
_kept: dict[str, tuple[float, dict[str, str]]] = {}  # by address: when it is due again, and the names


def names() -> dict[str, str]:
    """Our name for each language, and the service's."""
    with _lock:
        due, known = _kept.get(settings.UNSANDBOX_URL, (0, {name: name for name in PUBLISHED.split()}))
        if time.monotonic() >= due:
            fresh = _fetch()
            known = fresh or known
            seconds = SECONDS_KEPT if fresh else SECONDS_KEPT_IN_OUTAGE
            _kept[settings.UNSANDBOX_URL] = (time.monotonic() + seconds, known)
        return known


def _fetch() -> dict[str, str]:
    with suppress(wire.NoReply, Unavailable):
        reply = wire.call("GET", "/languages", seconds=SECONDS_TO_ANSWER)
        if reply.status == 200 and isinstance(listed := (reply.body or {}).get("languages"), list):
            theirs = [name for name in listed if isinstance(name, str)]
            return {ours: ours if ours in theirs else name for name in theirs for ours in [canonical(name) or name]}
    return {}
