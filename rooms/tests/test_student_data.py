import pytest
from django.apps import apps
from django.urls import reverse

from people.models import User
from rooms import assigning, posting, turns
from rooms.access import Seat
from rooms.models import Message, Room
from rooms.safety import erasing, exporting, holdings
from rooms.tests.conftest import Student

pytestmark = pytest.mark.django_db(transaction=True)
WORDS = "my dad hits me, and it is called magma_rock"


def everything_stored():
    return str([list(model._default_manager.values()) for model in apps.get_models() if model._meta.managed])


def test_every_link_to_a_user_is_accounted_for():
    links = {
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.fields
        if field.related_model is User
    }
    assert links == {f"{holding.model}.{holding.field}" for holding in holdings.HOLDINGS} | holdings.STAFF_ONLY


def test_erasure_leaves_no_name_words_or_gap_in_a_shared_room(model, assignment, second, teacher, client):
    student = Student(assignment, "Zuleika O'Quill")
    room = student.room
    student.play(WORDS)
    posting.say(
        room.pk,
        Message(kind="chat", author=second.user, text=f"Zuleika said {WORDS}. Keep this."),
        Message(kind="feedback", task={"do": "feedback", "request": {"answer": WORDS}}),
    )
    student.send("Steam")
    turns.apply_waiting(student.run.pk)
    assert room.messages.filter(kind="content", text__contains="Zuleika")
    count = room.messages.count()

    client.force_login(teacher)
    page = reverse("student-data", args=[student.user.pk])
    assert "nothing was erased" in client.post(page, {"name": "Somebody"}).text
    assert WORDS in client.post(reverse("student-export", args=[student.user.pk])).text
    assert client.post(page, {"name": "zuleika o'quill"}).status_code == 302

    stored = everything_stored()
    assert [trace for trace in ("Zuleika", "Quill", "hits me", "magma_rock") if trace in stored] == []
    assert "Keep this." in stored and "Second student" in stored
    assert list(room.messages.order_by("seq").values_list("seq", flat=True)) == list(range(1, count + 1))
    assert not room.messages.filter(kind="feedback", task=None)


def test_a_teacher_reaches_only_their_own_part(model, assignment, first, teacher, colleague, client):
    client.force_login(colleague)
    assert client.get(reverse("student-data", args=[first.user.pk])).status_code == 404
    first.play("for the first teacher")
    first.room = assigning.join(assigning.assign(assignment.activity, colleague), first.user)
    first.seat = Seat(first.user, first.room.pk)
    first.play("for the colleague")

    exported = str(exporting.export(colleague, first.user))
    assert "for the colleague" in exported and "for the first teacher" not in exported
    erasing.erase(colleague, first.user)
    stored = everything_stored()
    assert "for the colleague" not in stored and "for the first teacher" in stored
    assert not Room.objects.filter(pk=first.room.pk)

    erasing.erase(User.objects.create(username="head", role="administrator"), first.user)
    assert "First student" not in everything_stored()
