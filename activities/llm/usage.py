"""The usage log. Calls are written in batches by one thread, so that no caller waits on the database."""

import atexit
import logging
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from datetime import date, datetime

from django.apps import apps
from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

logger = logging.getLogger(__name__)
BATCH_SECONDS = 2
_class_id: ContextVar[int | None] = ContextVar("class_id", default=None)


@contextmanager
def charged_to(class_id: int | None) -> Iterator[None]:
    """Calls that this thread makes inside the block count towards that class."""
    token = _class_id.set(class_id)
    try:
        yield
    finally:
        _class_id.reset(token)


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
    class_id: int | None = field(default_factory=_class_id.get)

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
        with transaction.atomic():
            model_call.objects.bulk_create(model_call(**asdict(usage)) for usage in batch)
            _add_to_totals(batch)
    except DatabaseError as error:
        logger.info("The usage log could not be written: %s", error)
        _unwritten.extend(batch)


def _add_to_totals(batch: list[Usage]) -> None:
    sums: dict[tuple[date, str, str, int], Counter[str]] = defaultdict(Counter)
    for usage in batch:
        month = timezone.localdate(usage.created).replace(day=1)
        sums[month, usage.purpose, usage.model, usage.class_id or 0].update(
            calls=1,
            failed=int(not usage.ok),
            uncounted=int(usage.ok and usage.input_tokens is None and usage.purpose != "draw"),
            input_tokens=usage.input_tokens or 0,
            output_tokens=usage.output_tokens or 0,
        )
    total = apps.get_model("activities", "MonthlyUsage")
    # In order, so that two processes cannot each hold a row that the other wants.
    for key, counts in sorted(sums.items()):
        which = dict(zip(("month", "purpose", "model", "class_id"), key, strict=True))
        more = {name: F(name) + count for name, count in counts.items()}
        if not total.objects.filter(**which).update(**more):
            total.objects.bulk_create([total(**which)], ignore_conflicts=True)
            total.objects.filter(**which).update(**more)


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
