"""What comes next in a sitting of practice or of the probe: another item, or an ending."""

from dataclasses import dataclass, field
from functools import cached_property

from activities import engine
from activities.format.definitions import Step
from activities.versions import load, why_unavailable
from mastery import picking, records, rule
from mastery.models import Item, Skill
from people.models import User
from rooms.models import Answer, Room, Run

MOST_ITEMS = 10
REVIEW_ITEMS = 3


@dataclass(frozen=True)
class Askable:
    item: Item
    version_id: int
    step: Step

    @property
    def candidate(self) -> picking.Candidate:
        return picking.Candidate(str(self.item.pk), self.item.level, self.item.probe, bool(self.step.solution))

    @property
    def stands_alone(self) -> bool:
        return engine.stands_alone(load(self.version_id).activity, self.step)


@dataclass(frozen=True)
class Next:
    """An item to ask or else an ending, which is a key of `notices.ENDINGS`."""

    ask: Askable | None = None
    ending: str = ""
    eased: bool = False
    example: Askable | None = None


@dataclass
class Sitting:
    room: Room
    learner: User
    skill: Skill
    purpose: str
    began: int  # Its first message.
    runs: list[Run] = field(default_factory=list)

    @cached_property
    def evidence(self) -> list[rule.Evidence]:
        return records.evidence_of(self.learner.pk, self.skill.pk)

    @cached_property
    def standing(self) -> rule.Standing:
        return records.standing(self.learner.pk, self.skill.pk)

    @property
    def reviewing(self) -> bool:
        """The skill was mastered before this sitting."""
        mastered = self.standing.mastered_at
        return mastered is not None and (not self.runs or mastered < self.runs[0].started)

    def next(self) -> Next:
        return self._in_probe() if self.purpose == Run.Purpose.PROBE else self._in_practice()

    @cached_property
    def _askable(self) -> list[Askable]:
        items = self.skill.items.filter(retired=False).select_related("step__section__version__activity__published")
        items = items.defer("step__section__version__source", "step__section__version__activity__published__source")
        found, playable = [], {}
        for item in items.order_by("step__section__version__activity", "step__section__position", "step__position"):
            version = item.step.section.version
            if version.pk not in playable:
                playable[version.pk] = why_unavailable(version.activity) is None
            if playable[version.pk]:
                found.append(Askable(item, version.pk, load(version.pk).activity.steps[item.step.key]))
        return found

    def _open(self) -> list[Askable]:
        """Less those that were asked in this sitting to no effect, such as for a grade that awaits a teacher."""
        given = Answer.objects.filter(run__in=self.runs)
        counted = given.filter(score__isnull=False, provisional=False).values("run")
        spent = set(given.exclude(run__in=counted).values_list("step__identity", flat=True))
        return [each for each in self._askable if each.item.identity not in spent]

    def _in_probe(self) -> Next:
        standing = self.standing
        if standing.state == rule.MASTERED:
            return Next(ending="tested")
        if awaits_teacher(self.learner, self.skill):
            return Next(ending="waiting")
        if self.runs and standing.state == rule.LEARNING:
            return Next(ending="learning")
        parts = [each for each in self._open() if each.item.probe == (standing.next_probe or "apply")]
        if not parts or len(self.runs) >= MOST_ITEMS:
            return Next(ending="undecided")
        answered = {piece.item for piece in self.evidence}
        return Next(min(parts, key=lambda each: (not each.stands_alone, each.candidate.item in answered)))

    def _in_practice(self) -> Next:
        standing = self.standing
        if self.reviewing and len(self.runs) >= min(REVIEW_ITEMS, max(1, len(self._askable))):
            return Next(ending="reviewed")
        if standing.state == rule.MASTERED and not self.reviewing:
            return Next(ending="mastered")
        if len(self.runs) >= MOST_ITEMS:
            return Next(ending="enough")
        choices = self._open()
        if self.runs:  # Its solution may have just been shown.
            choices = [each for each in choices if each.candidate.item != standing.stuck_on]
        if not self.reviewing:
            choices = [each for each in choices if each.candidate.item not in standing.streak] or (
                [] if self.runs else choices
            )
        # One that leans on earlier steps is asked only when the streak cannot be filled without it.
        whole = [each for each in self._askable if each.stands_alone]
        if len(whole) >= rule.streak_needed(self.skill.item_count):
            choices = [each for each in choices if each in whole]
        by_candidate = {each.candidate: each for each in choices}
        picked = picking.pick(list(by_candidate), self.evidence, standing, self.skill.threshold)
        if picked is None:
            unsettled = Answer.objects.filter(run__in=self.runs, provisional=True).exists()
            return Next(ending="waiting" if unsettled else "enough")
        asked = by_candidate[picked]
        return Next(asked, eased=standing.ease, example=self._example(asked, whole) if standing.ease else None)

    def _example(self, asked: Askable, whole: list[Askable]) -> Askable | None:
        """Another item's solution: for choice one that they have passed, which gives nothing away, or just failed."""
        passed = {piece.item for piece in self.evidence if piece.passed}
        others = [each for each in whole if each != asked and each.step.solution and not each.item.probe]
        last = self.evidence[-1].item
        return min(
            others, key=lambda each: (each.candidate.item not in passed, each.candidate.item != last), default=None
        )


def awaits_teacher(learner: User, skill: Skill) -> bool:
    """An answer in their probe has a provisional grade, so the probe cannot tell what to ask next."""
    given = Answer.objects.filter(author=learner, run__skill=skill, run__purpose=Run.Purpose.PROBE)
    return given.filter(provisional=True).exists()
