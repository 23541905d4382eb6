import gc
import os
import signal
from importlib import import_module
from typing import Any

from django.core.management import BaseCommand

from activities.llm import usage
from people.database import mark_in_use
from rooms.database import commit_without_waiting_for_the_disk
from rooms.workers import ThreadedWorker


class Command(BaseCommand):
    help = "Run a worker, which grades answers and writes feedback. `serve` starts one for you."
    requires_system_checks: list[str] = []
    needs_database = True

    def handle(self, *args: Any, **options: Any) -> None:
        mark_in_use()
        commit_without_waiting_for_the_disk()
        # Loaded now, so that the first student does not wait for the imports.
        import_module("rooms.turns")
        import_module("rooms.writing")
        gc.freeze()
        worker = ThreadedWorker()
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: worker.stopping.set())
        worker.serve()
        usage.flush()
        # A job may be minutes from its model's reply. It has committed nothing, and has been handed back.
        os._exit(0)
