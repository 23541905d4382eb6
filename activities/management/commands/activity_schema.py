import json
from typing import Any

from django.core.management.base import BaseCommand

from activities.format.schema import json_schema


class Command(BaseCommand):
    help = "Print the JSON Schema of activity files, for use in other editors."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        self.stdout.write(json.dumps(json_schema(), indent=2))
