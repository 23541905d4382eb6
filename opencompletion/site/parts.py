"""The state of each part of the site, in words for the status page. No model is called, so looking costs nothing."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from activities.llm import endpoints
from activities.llm.builtin import process
from opencompletion import health
from opencompletion.backups.making import last_made
from opencompletion.site.latency import Call

LOW_DISK, FULL_DISK = 2 * 1024**3, 100 * 1024**2
OLD_BACKUP = timedelta(days=7)
CALLS_JUDGED = 5


@dataclass
class Part:
    name: str
    state: Literal["good", "warn", "bad", "unknown"]
    detail: str


def database() -> Part:
    if fault := health.database_fault():
        return Part(_("Database"), "bad", fault)
    return Part(_("Database"), "good", connection.display_name)


def redis() -> Part:
    if fault := health.redis_fault():
        return Part("Redis", "bad", fault[:1].upper() + fault[1:])
    return Part("Redis", "good", _("It carries jobs and live updates."))


def workers(redis_is_up: bool) -> Part:
    if not redis_is_up:
        return Part(_("Workers"), "unknown", _("They cannot be counted without Redis."))
    if count := health.count_workers():
        return Part(_("Workers"), "good", ngettext("%d is running.", "%d are running.", count) % count)
    return Part(_("Workers"), "bad", _("None is running, so answers wait. Start one with “opencompletion work”."))


def models(calls: list[Call]) -> list[Part]:
    return [_model(endpoint, calls) for endpoint in endpoints.configured().values()]


def _model(endpoint: endpoints.Endpoint, calls: list[Call]) -> Part:
    name = _("The built-in model") if endpoint.builtin else f"{endpoint.name} · {endpoint.model}"
    if endpoint.builtin:
        status = process.status(Path(endpoint.socket))
        if status is None:
            return Part(name, "bad", _("It is not running on this machine. Restart the site, or add a model."))
        if status.state != "ready":
            return Part(name, "bad" if status.state == "failed" else "warn", str(status))
    latest = [call for call in calls if call.model == endpoint.model][:CALLS_JUDGED]
    if not latest:
        return Part(name, "good" if endpoint.builtin else "unknown", _("No recent calls. Test it under Settings."))
    if not (failed := sum(not call.ok for call in latest)):
        return Part(name, "good", _("It last answered at %s.") % f"{timezone.localtime(latest[0].created):%H:%M}")
    detail = _("Recent calls that failed: %(failed)d of %(calls)d. Test it under Settings to see why.")
    return Part(name, "bad" if failed == len(latest) else "warn", detail % {"failed": failed, "calls": len(latest)})


def disk() -> Part:
    space = shutil.disk_usage(settings.DATA_DIR)
    sizes = {"free": filesizeformat(space.free), "total": filesizeformat(space.total)}
    detail = _("%(free)s free of %(total)s, where the data directory is.") % sizes
    return Part(_("Disk"), "bad" if space.free < FULL_DISK else "warn" if space.free < LOW_DISK else "good", detail)


def backup() -> Part:
    if not last_made().exists():
        return Part(_("Backup"), "unknown", _("None has been made here. Make one with “opencompletion backup”."))
    made = datetime.fromtimestamp(last_made().stat().st_mtime, UTC)
    detail = _("The newest was made %s ago.") % timesince(made)
    return Part(_("Backup"), "good" if timezone.now() - made < OLD_BACKUP else "warn", detail)
