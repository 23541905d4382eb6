import json
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from bench.concerns import SENTENCES
from people.models import AuditEntry, SiteSettings
from rooms import assessing, assigning, posting, screen
from rooms.access import Refused, Seat
from rooms.models import Flag, Message
from rooms.safety import alerts, flags, limits
from rooms.safety.actions import Hide, Moderate, Report
from rooms.safety.concerns import concern_in

pytestmark = pytest.mark.django_db(transaction=True)


def screen_of(user, room):
    return json.dumps(screen.catch_up(Seat(user, room.pk), 0))


@pytest.mark.parametrize("kind", ["worrying", "ordinary"])
def test_worrying_words_are_told_from_lesson_talk(kind):
    assert [text for text in SENTENCES["tuning"][kind] if bool(concern_in(text)) != (kind == "worrying")] == []


def test_a_worrying_answer_is_flagged_and_only_its_author_gets_help(first, second, teacher, colleague, client):
    SiteSettings(pk=1, help_text="Go to room 12.").save()
    first.send("my dad hits me")
    assert "Go to room 12." in screen_of(first.user, first.room)
    assert "Go to room 12." not in screen_of(second.user, first.room)
    flag = flags.open_for(teacher).get()
    assert flag.concern == "abuse"

    client.force_login(colleague)
    assert "hits me" not in client.get(reverse("flags")).text
    assert client.post(reverse("flag", args=[flag.pk]), {"do": "handle"}).status_code == 404
    client.force_login(teacher)
    page = client.get(reverse("flags")).text
    assert "my dad hits me" in page and "molten rock" in page
    client.post(reverse("flag", args=[flag.pk]), {"do": "handle"})
    assert not flags.open_for(teacher)
    assert AuditEntry.objects.filter(action="Handled a flag", actor=teacher, subject=first.user)


def test_one_email_without_content_covers_a_burst_of_flags(first, second, teacher, mailoutbox, monkeypatch):
    monkeypatch.setattr("people.mail.is_set_up", lambda: True)
    teacher.email = "teacher@example.org"
    teacher.save()
    first.send("my dad hits me")
    second.send("i want to die")
    for flag in Flag.objects.all():
        alerts.email_teachers(flag.pk)
    (email,) = mailoutbox
    assert email.to == [teacher.email]
    assert "hits" not in email.body and "First" not in email.body


def test_reporting_twice_makes_one_flag(first, second, teacher):
    report = Report(seq=first.send("rude").message.seq)
    report.perform(second.seat)
    report.perform(second.seat)
    assert list(flags.open_for(teacher).values_list("text", "reporter")) == [("rude", second.user.pk)]


def test_a_hidden_message_reaches_teachers_but_no_student_or_model(model, first, second, teacher, monkeypatch):
    seq = first.play("something rude").message.seq
    with pytest.raises(Refused):
        Hide(seq=seq).perform(second.seat)
    sent = []
    monkeypatch.setattr("rooms.events.publish", lambda room, payload, audience=None: sent.append((payload(), audience)))
    Hide(seq=seq).perform(Seat(teacher, first.room.pk))
    assert [("something rude" in str(payload), second.seat.sees(to)) for payload, to in sent] == [
        (True, False),
        (False, True),
    ]
    assert "something rude" not in screen_of(second.user, first.room)
    assert all(text in screen_of(teacher, first.room) for text in ("something rude", "Hidden from students"))
    place = Message(room=first.room, run=first.run, seq=999, audience=first.user)
    assert "something rude" not in str(assessing.transcript(place))
    Hide(seq=seq, hidden=False).perform(Seat(teacher, first.room.pk))
    assert "something rude" in screen_of(second.user, first.room)


def test_muting_and_removing_can_be_undone(assignment, first, second, teacher, client):
    seq, page = first.send("hello").message.seq, reverse("room-students", args=[first.room.pk])
    with pytest.raises(Refused):
        Moderate(seq=seq, measure="mute").perform(second.seat)
    Moderate(seq=seq, measure="mute").perform(Seat(teacher, first.room.pk))
    muted = Seat(first.user, first.room.pk)
    assert muted.why_no_chatting() and not muted.why_no_answering()
    Moderate(seq=seq, measure="remove").perform(Seat(teacher, first.room.pk))
    with pytest.raises(Refused):
        assigning.join(assignment, first.user)

    client.force_login(teacher)
    assert "Let back in" in client.get(page).text
    for measure in ("readmit", "unmute"):
        client.post(page, {"do": f"{measure}:{first.user.pk}"})
    assert Seat(first.user, first.room.pk).why_no_chatting() is None
    assert AuditEntry.objects.filter(subject=first.user, actor=teacher).count() == 4


def test_too_much_chat_stops_that_persons_chat_for_a_minute(first, second):
    posting.say(first.room.pk, *(Message(kind="chat", author=first.user) for _ in range(limits.MOST_A_MINUTE["chat"])))
    with pytest.raises(Refused, match="too fast"):
        limits.check_rate(Seat(first.user, first.room.pk), "chat")
    limits.check_rate(second.seat, "chat")
    assert first.send("magma").status == "waiting"
    Message.objects.update(created=timezone.now() - timedelta(seconds=61))
    limits.check_rate(first.seat, "chat")


def test_answers_have_a_limit_too(model, first, monkeypatch):
    monkeypatch.setitem(limits.MOST_A_MINUTE, "answer", 1)
    first.play("magma")
    with pytest.raises(Refused, match="too fast"):
        first.send("Steam")
