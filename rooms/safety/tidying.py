"""Rows that would otherwise grow for ever, whatever the school's retention period."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from activities.models import ModelCall
from rooms.database import in_database

CALLS_KEPT = timedelta(days=90)  # Their monthly totals stay.
AT_ONCE = 500


def tidy() -> None:
    now = timezone.now()
    for old in (Session.objects.filter(expire_date__lt=now), ModelCall.objects.filter(created__lt=now - CALLS_KEPT)):
        while in_database(_delete_some, old):
            pass


def _delete_some(rows: QuerySet[Any]) -> int:
    return rows.filter(pk__in=list(rows.values_list("pk", flat=True)[:AT_ONCE])).delete()[0]
