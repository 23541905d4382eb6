"""This process's copy of the settings page, which any thread may read without touching the database."""

import time
from contextlib import suppress

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from people.models import SiteSettings

FRESH_SECONDS = 2

_copy = SiteSettings(pk=1)
_looked = -float("inf")


def current() -> SiteSettings:
    return _copy


def adopt(stored: SiteSettings) -> None:
    global _copy
    if stored.time_zone != _copy.time_zone and not settings.TIME_ZONE_IS_FIXED:
        # `timezone.activate` would reach one thread, but pages, sockets, jobs and exports must all agree.
        settings.TIME_ZONE = stored.time_zone or "UTC"
        timezone.get_default_timezone.cache_clear()  # type: ignore[attr-defined]
    _copy = stored


def refresh() -> None:
    """While the database is down, the last copy serves."""
    try:
        adopt(SiteSettings.load())
    except Error:
        with suppress(Error):
            connection.close()


def is_due() -> bool:
    """True for one caller every few seconds, who should then refresh."""
    global _looked
    if due := time.monotonic() - _looked > FRESH_SECONDS:
        _looked = time.monotonic()
    return due
