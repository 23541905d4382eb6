import gc
import os
import signal
from importlib import import_module
from typing import Any

from django.core.management import BaseCommand

from activities.llm import usage
from rooms.workers import ThreadedWorker


class Command(BaseCommand):
    help = "Run a worker, which grades answers and writes feedback. `serve` starts one for you."
    requires_system_checks: list[str] = []
    needs_database = True

    def handle(self, *args: Any, **options: Any) -> None:
        # Loaded now, so that the first student does not wait for the imports.
        import_module("rooms.turns")
        import_module("rooms.writing")
        gc.freeze()
        worker = ThreadedWorker()
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: worker.stopping.set())
        worker.serve()
        usage.flush()
        # A job may be minutes from its model's reply. It has committed nothing, and the next worker redoes it.
        os._exit(0)
