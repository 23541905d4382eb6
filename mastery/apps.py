from typing import Any

from django.apps import AppConfig

from activities.signals import activity_published


class MasteryConfig(AppConfig):
    name = "mastery"

    def ready(self) -> None:
        activity_published.connect(_refresh_courses)


def _refresh_courses(activity: Any, **signal: Any) -> None:
    # Imported late, so that a command which publishes nothing does not load the format.
    from mastery import publishing

    publishing.refresh(activity)
