from importlib import import_module
from typing import Any

from django.apps import AppConfig

from people.signals import access_changed, merging
from rooms import events


def _recheck(user_id: int, **_rest: Any) -> None:
    events.recheck(events.person(user_id))


class RoomsConfig(AppConfig):
    name = "rooms"

    def ready(self) -> None:
        from rooms.merging import settle_clashes  # It needs the models, which are loaded only now.

        merging.connect(settle_clashes)
        access_changed.connect(_recheck)
        import_module("rooms.talking.closing")
