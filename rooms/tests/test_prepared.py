from datetime import timedelta
from uuid import uuid4

from django.db.models import F
from django.utils import timezone

from rooms.models import Message, Room
from rooms.prepared import Prepared, insert, update_if


def test_a_prepared_query_gives_what_its_queryset_would_for_any_values(teacher, colleague):
    rooms = [
        Room.objects.create(teacher=teacher, title="50% of 'it'"),
        Room.objects.create(teacher=teacher, title="%s"),
    ]
    for seq, (room, author) in enumerate(zip(rooms * 3, [teacher, colleague, None] * 2, strict=True)):
        Message.objects.create(room=room, author=author, seq=seq, task={"n": seq})

    def build(room_id, author_id, since, title):
        found = Message.objects.filter(room=room_id, author=author_id, created__gt=since, room__title=title)
        return found.select_related("room", "author").annotate(twice=F("seq") * 2)

    def shown(messages):
        return [(each.task, each.created, each.twice, each.room.pk, each.author) for each in messages]

    prepared, now, found = Prepared(build), timezone.now(), []
    for room in rooms:
        for author_id in (teacher.pk, None, colleague.pk):
            for since in (now, now - timedelta(hours=1)):
                values = room.pk, author_id, since, room.title
                assert shown(prepared(*values)) == shown(build(*values))
                found += prepared(*values)
    assert len(found) == 6


def test_an_inserted_row_is_stored_as_a_saved_one_is(teacher):
    given = {"room": Room.objects.create(teacher=teacher), "author": teacher, "task": {"a": [1]}, "key": uuid4()}
    saved = Message.objects.create(seq=1, **given | {"key": None})
    inserted = Message(seq=2, created=saved.created, **given)
    insert(inserted)
    first, second = Message.objects.order_by("seq").values()
    assert second == first | {"id": inserted.pk, "seq": 2, "key": given["key"]}


def test_many_inserted_rows_each_get_their_own_id(teacher):
    room = Room.objects.create(teacher=teacher)
    messages = [Message(room=room, seq=seq) for seq in range(100)]
    insert(*messages)
    assert dict(Message.objects.values_list("pk", "seq")) == {each.pk: each.seq for each in messages}


def test_a_row_is_updated_only_while_it_is_as_it_was(teacher):
    room = Room.objects.create(teacher=teacher)
    message, other = (Message.objects.create(room=room, seq=seq, text="old") for seq in (1, 2))
    assert not update_if(message, {"task": {"do": "it"}}, text="new")
    assert message.task is None
    assert update_if(message, {"task": {"do": "it"}, "text": "new"}, text="old")
    assert (message.task, message.text) == ({"do": "it"}, "new")
    stored = Message.objects.order_by("seq").values_list("task", "text")
    assert list(stored) == [({"do": "it"}, "new"), (None, other.text)]
