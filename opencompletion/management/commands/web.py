import os
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from activities.llm import endpoints
from opencompletion import health, serving
from people.database import mark_in_use


class Command(serving.ServingCommand):
    help = "Run only a web server, for a site whose Redis and workers (`work`) are started separately."

    def handle(self, *args: Any, host: str, port: str, **options: Any) -> None:
        address = serving.claim(host, port)
        if fault := health.redis_fault():
            if settings.PRIVATE_REDIS:
                raise CommandError("`web` starts no Redis. Set REDIS_URL, or use `serve`, which starts everything.")
            self.notice(f"Redis: {fault} Answers will wait until it is back.")
        mark_in_use()
        serving.open_database()
        self.announce(address, serving.furnish())
        connections.close_all()
        # The server takes this process's place, so signals reach it and no second copy of Django stays in memory.
        command = serving.web_command(address)
        os.execve(command[0], command, serving.environment(address))

    def remarks(self) -> list[str]:
        remarks = ["This is only the web server. Answers are graded by `work`."]
        if not settings.S3_BUCKET:
            remarks.append(f"Every process must share {settings.MEDIA_ROOT}, unless S3_BUCKET is set.")
        if endpoints.uses_builtin() and not settings.BUILTIN_MODEL_SOCKET.exists():
            remarks.append("Only `serve` starts the built-in model. Set MODEL_ENDPOINT_1, or use the settings page.")
        return remarks
