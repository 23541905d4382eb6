"""Published versions, ready to play. A version never changes, so each process reads it once."""

from dataclasses import dataclass
from functools import lru_cache

from activities import format, programs, scripts
from activities.models import Activity, Step, Version


@dataclass(frozen=True)
class Playable:
    activity: format.Activity
    step_ids: dict[str, int]


@lru_cache(maxsize=256)
def load(version_id: int) -> Playable:
    activity = format.read_activity(Version.objects.get(pk=version_id).source).activity
    assert activity is not None, "only a valid file is published"
    return Playable(activity, dict(Step.objects.filter(section__version=version_id).values_list("key", "pk")))


def why_unavailable(activity: Activity) -> str | None:
    """What stops it being played on this server, with the fix."""
    version = activity.published
    if version and version.has_programs and (reason := programs.why_ungradable(load(version.pk).activity)):
        return reason
    return scripts.problem() if version and version.has_scripts else None
