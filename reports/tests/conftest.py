import uuid
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from activities.models import Activity, Section, Step, Version
from people.models import Role, User
from rooms.models import Answer, Assignment, Membership, Room, Run


class School:
    """Stores results as rooms would, on a clock that moves a minute each time it is read."""

    def __init__(self):
        self.teacher = User.objects.create(username="teacher", role=Role.TEACHER)
        self.ticks = count()

    def now(self):
        return datetime(2026, 7, 1, 9, tzinfo=UTC) + timedelta(minutes=next(self.ticks))

    def link(self, slug="volcanoes", mode="own", teacher=None, title=None):
        activity, new = Activity.objects.get_or_create(slug=slug, defaults={"title": title or slug.title()})
        if new:
            version = Version.objects.create(activity=activity, number=1)
            section = Section.objects.create(version=version, key="s", position=0)
            for key in ("a", "b", "menu"):
                Step.objects.create(section=section, key=key, position=0)
        return Assignment.objects.create(activity=activity, teacher=teacher or self.teacher, mode=mode)

    def join(self, link, learner):
        user = learner
        if isinstance(learner, str):
            user = User.objects.create(username=uuid.uuid4().hex, name=learner, is_guest=True)
        room = (link.mode == "together" and link.rooms.first()) or Room.objects.create(assignment=link)
        return Membership.objects.create(room=room, user=user, joined=self.now())

    def play(self, member, *answers, status="completed", visited=("a", "b"), succeeded=False):
        """Each answer is (step, score), with its author's membership first if that is not `member`."""
        version = member.room.assignment.activity.versions.get()
        run = Run.objects.create(
            room=member.room,
            version=version,
            status=status,
            scored_steps=list(visited),
            succeeded=succeeded,
            started=self.now(),
            ended=None if status == "playing" else self.now(),
        )
        for *author, key, score in answers:
            step = Step.objects.get(section__version=version, key=key)
            self.answer(run, author[0] if author else member, status="done", step=step, score=score)
        return run

    def answer(self, run, member, **fields):
        Answer.objects.create(run=run, author=member.user, key=uuid.uuid4(), seen=run.answers.count(), **fields)


@pytest.fixture
def school(db):
    return School()
