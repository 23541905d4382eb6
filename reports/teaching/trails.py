"""The steps that a run went through, worked out from its answers. Pure.

Only answers are stored, so the readings between two of them are found by following the activity's own transitions.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from activities.format import END, Activity, routes


class Visit(NamedTuple):
    step: str
    bucket: str  # of its last answer


class Trails:
    """For one version of an activity. Most runs go the same ways, so each way is worked out once."""

    def __init__(self, activity: Activity) -> None:
        self.steps = activity.steps
        self.first = next(iter(self.steps))
        self.ways: dict[tuple[Visit | None, str], list[str]] = {}

    def of(self, visits: Sequence[Visit], last: str | None) -> list[str]:
        """`last` is where it went after its last answered visit: a step, END, or None if it went nowhere."""
        trail: list[str] = []
        stops = [visit.step for visit in visits] + ([last] if last else [])
        for before, stop in zip([None, *visits], stops, strict=False):
            if (before, stop) not in self.ways:
                self.ways[before, stop] = self._way(before, stop)
            trail += self.ways[before, stop]
        return trail

    def next_question(self, before: Visit | None) -> str | None:
        """What was asked after leaving a visit, or at the start. None if a condition chose among several."""
        places = self._leads_to(before)
        if len(places) != 1:
            return None
        key, passed = places[0], set()
        while key != END and self.steps[key].question is None and key not in passed:
            passed.add(key)
            key = self.steps[key].destinations[0]
        return None if key == END else key

    def _leads_to(self, before: Visit | None) -> list[str]:
        if before is None:
            return [self.first]
        step = self.steps[before.step]
        places = dict.fromkeys(self._bucket_places(before))
        # Leaving by a bucket that stays is running out of attempts.
        return [place for place in places if place != step.key] or [step.following]

    def _onward(self, key: str) -> list[str]:
        step = self.steps[key]
        return [*step.destinations, step.following] if step.question is not None else list(step.destinations)

    def _way(self, before: Visit | None, stop: str) -> list[str]:
        """The likeliest: it skips the fewest questions, and then keeps to the bucket, which may since have changed."""
        if before and before.step == stop and stop in self._bucket_places(before):
            return [stop]
        expected = self._leads_to(before)
        waiting: list[tuple[int, bool, list[str]]] = []
        for key in [*expected, *(self._onward(before.step) if before else [])]:
            heappush(waiting, (0, key not in expected, [key]))
        tried = set()
        while waiting:
            skipped, strayed, way = heappop(waiting)
            if skipped and before and self.steps[before.step].processing_script:
                break
            if (key := way[-1]) == stop:
                return way
            if key != END and key not in tried:
                tried.add(key)
                for onward in self._onward(key):
                    heappush(waiting, (skipped + (self.steps[key].question is not None), strayed, [*way, onward]))
        return [stop]  # A script sent it there.

    def _bucket_places(self, visit: Visit) -> list[str]:
        step = self.steps[visit.step]
        return routes.outcomes(step, visit.bucket) if visit.bucket in step.transitions else []
