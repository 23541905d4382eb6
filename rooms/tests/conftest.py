import uuid
from pathlib import Path

import pytest

from activities.publishing import publish
from bench.mock_model import MockModel
from people.models import User
from rooms import answering, assigning, turns, writing
from rooms.access import Seat
from rooms.models import Answer

VOLCANOES = Path(__file__).with_name("volcanoes.yaml")


@pytest.fixture
def model(settings):
    with MockModel() as model:
        settings.MODELS = model.settings
        yield model


@pytest.fixture
def assignment(teacher):
    return assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher, "together")


class Student:
    """Does what a browser and the workers would, one call at a time."""

    def __init__(self, assignment, name):
        self.user = User.objects.create(username=str(uuid.uuid4()), name=name, is_guest=True)
        self.room = assigning.join(assignment, self.user)
        self.seat = Seat(self.user, self.room.pk)

    @property
    def run(self):
        return self.room.runs.latest("pk")

    def send(self, text, seen=None, key=None):
        key = key or uuid.uuid4()
        answering.save(self.seat, self.run.pk, self.run.revision if seen is None else seen, key, text)
        return Answer.objects.get(key=key)

    def play(self, text):
        answer = self.send(text)
        self.work()
        return Answer.objects.get(pk=answer.pk)

    def work(self):
        turns.apply_waiting(self.run.pk)
        for message in self.room.messages.filter(task__isnull=False):
            writing.fill(message.pk)


@pytest.fixture
def first(assignment):
    return Student(assignment, "First student")


@pytest.fixture
def second(assignment, first):
    return Student(assignment, "Second student")
