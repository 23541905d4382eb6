"""The usage log. Calls are written in batches by one thread, so that no caller waits on the database."""

import atexit
import logging
import threading
from collections import deque
from dataclasses import asdict, dataclass, field
from datetime import datetime

from django.apps import apps
from django.db import DatabaseError, connection
from django.utils import timezone

logger = logging.getLogger(__name__)
BATCH_SECONDS = 2


@dataclass
class Usage:
    purpose: str
    model: str
    created: datetime = field(default_factory=timezone.now)
    seconds: float = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    waits: int = 0
    failures: int = 0
    ok: bool = False

    def add_tokens(self, read: int | None, written: int | None) -> None:
        if read is not None:
            self.input_tokens = (self.input_tokens or 0) + read
        if written is not None:
            self.output_tokens = (self.output_tokens or 0) + written


_unwritten: deque[Usage] = deque(maxlen=10_000)
_starting = threading.Lock()
_exiting = threading.Event()


def record(usage: Usage) -> None:
    _unwritten.append(usage)
    with _starting:
        if _writer.ident is None:
            _writer.start()
            atexit.register(_finish)


def flush() -> None:
    """Write what is waiting. If the database is away or not yet made, it waits for the next batch."""
    batch = [_unwritten.popleft() for _ in range(len(_unwritten))]
    model_call = apps.get_model("activities", "ModelCall")
    try:
        model_call.objects.bulk_create(model_call(**asdict(usage)) for usage in batch)
    except DatabaseError as error:
        logger.info("The usage log could not be written: %s", error)
        _unwritten.extend(batch)


def _write_batches() -> None:
    last = False
    while not last:
        last = _exiting.wait(BATCH_SECONDS)
        if _unwritten:
            try:
                flush()
                connection.close()
            except Exception as error:  # the thread must outlive any one batch
                logger.warning("A batch of the usage log was lost: %s", error)


def _finish() -> None:
    _exiting.set()
    _writer.join(5)


_writer = threading.Thread(target=_write_batches, name="usage-log", daemon=True)
