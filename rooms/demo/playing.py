"""One simulated learner's weeks in a course, played through the code that rooms use."""

import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

from activities import engine, grading
from activities.versions import load
from activities.world import real_world
from mastery import records, rule
from mastery.models import Offering, Skill
from people.models import User
from rooms import assigning, judging, turns
from rooms.access import Refused
from rooms.courses import practice
from rooms.demo import minds
from rooms.models import Answer, Assignment, Message, Room, Run
from rooms.posting import post, take_places

MOST_ANSWERS = 200  # In one run, since an open step can be tried for ever.
NOT_WRITTEN = "A model would write here. It is not asked to for a simulated learner."


class Learner:
    def __init__(self, user: User, kind: minds.Kind, offering: Offering, chance: Random, doubted: bool) -> None:
        """If `doubted`, their first answer in words gets a provisional grade."""
        self.user, self.kind, self.offering, self.chance, self.doubted = user, kind, offering, chance, doubted
        self.now = offering.created
        self.skills = list(offering.course.skills.filter(archived=False))
        items = list(offering.course.items.filter(retired=False).values_list("step", "skill"))
        weak = chance.choice(self.skills[1:] or self.skills).pk if self.skills else None
        self.weak_steps = {step for step, skill in items if skill == weak and kind.weakness}
        self.patience = None if kind.reach == 1 else round(len(items) * kind.reach * chance.uniform(0.6, 1.4))

    def study(self, assignments: Sequence[Assignment], until: datetime) -> None:
        """Play each activity on a day of its own, then practise."""
        share = (until - self.offering.created) / (len(assignments) + 1)
        for number, assignment in enumerate(assignments):
            if self.patience == 0:
                return
            self.now = self.offering.created + share * (number + self.chance.uniform(0.1, 0.9))
            room = assigning.join(assignment, self.user)
            Room.objects.filter(pk=room.pk).update(created=self.now)
            room.memberships.update(joined=self.now)
            self._play(room, MOST_ANSWERS)
        self.now = until - share * self.chance.uniform(0.1, 0.5)
        for skill in self.skills:
            if self.kind.practice and not self._has_mastered(skill):
                try:
                    self._play(practice.start(self.offering, self.user, skill), self.kind.practice, skill)
                except Refused:
                    continue

    def _has_mastered(self, skill: Skill) -> bool:
        return records.standing(self.user.pk, skill.pk).state == rule.MASTERED

    def _play(self, room: Room, most: int, skill: Skill | None = None) -> None:
        self._date(room)
        for _ in range(most):
            run = room.runs.filter(status=Run.Status.PLAYING).first()
            if run is None or self.patience == 0 or (skill and self._has_mastered(skill)):
                break
            self.now += timedelta(seconds=self.chance.randint(15, 110))
            self._answer(run)
            self._date(room)
            if self.patience:
                self.patience -= 1
        room.messages.filter(task__isnull=False, text="").update(text=NOT_WRITTEN, html=f"<p>{NOT_WRITTEN}</p>")
        room.messages.filter(task__isnull=False).update(task=None)

    def _answer(self, run: Run) -> None:
        playable, state = load(run.version_id), run.state
        step = playable.activity.steps[str(state.step)]
        weak = run.at_step_id in self.weak_steps
        bucket = minds.choose(step, self.kind, weak, state.misses, self.chance)
        text = self.chance.choice(minds.wordings(step, bucket) or [f"(A simulated answer, sorted as {bucket})"])
        certainty = "sure" if weak and self.kind.weakness == "misconception" else self.kind.certainty
        seq = take_places(run.room_id, 1)
        answer = Answer.objects.create(
            run=run,
            author=self.user,
            key=uuid.uuid4(),
            seen=run.revision,
            text=text,
            created=self.now,
            certainty=certainty if self.chance.random() < 0.5 else "",
        )
        post(run.room_id, seq, [Message(kind=Message.Kind.ANSWER, answer=answer, author=self.user)], run)
        grade = grading.Grade(bucket, {bucket: 1.0}, "rule")
        if self.doubted and not step.choices and len(text.split()) > 3:
            grade, self.doubted = grading.Grade(bucket, {}, "model", model="simulated", sure=False), False
        world = real_world(playable.activity, model=False)
        heard = engine.hear(playable.activity, state, text, str(self.user), world)
        turns.commit(answer, None, *judging.work_out(answer, playable, judging.Judged(heard, grade)))
        answer.grades.update(created=self.now)

    def _date(self, room: Room) -> None:
        """Move what has just been stored back to the learner's own day."""
        room.messages.filter(created__gt=self.now).update(created=self.now)
        for field in ("started", "moved", "ended"):
            room.runs.filter(**{f"{field}__gt": self.now}).update(**{field: self.now})
