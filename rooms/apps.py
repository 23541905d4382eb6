from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out

from people.signals import access_changed
from rooms import events


def _recheck(user_id: int, **_rest: Any) -> None:
    events.recheck(events.person(user_id))


def _signed_out(user: Any, **_rest: Any) -> None:
    if user:
        _recheck(user.pk)


class RoomsConfig(AppConfig):
    name = "rooms"

    def ready(self) -> None:
        access_changed.connect(_recheck)
        user_logged_out.connect(_signed_out)
