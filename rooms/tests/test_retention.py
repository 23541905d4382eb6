from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db.models import DateTimeField, F
from django.utils import timezone
from django.utils.module_loading import import_string

from activities.models import ModelCall
from mastery.models import Completion, Evidence, Mastery
from people.models import AuditEntry, SiteSettings, User
from rooms import posting, sweeper
from rooms.models import Answer, Flag, Message, Room
from rooms.safety import erasing, retention, tidying
from rooms.tests.coursework import Lessons
from rooms.tests.test_student_data import everything_stored

pytestmark = pytest.mark.django_db(transaction=True)
URL = "/admin/settings/retention/"


def wait(days):
    """Make all that is stored so much older."""
    for model in apps.get_models():
        names = [field.name for field in model._meta.fields if isinstance(field, DateTimeField)]
        if names and model._meta.managed:
            model._default_manager.update(**{name: F(name) - timedelta(days=days) for name in names})


def keep_for(months):
    SiteSettings.objects.update_or_create(pk=1, defaults={"retention_months": months})


def talking_room(teacher, author, text):
    room = Room.objects.create(teacher=teacher, maker=teacher)
    posting.say(room.pk, message := Message(kind="chat", author=author, text=text))
    return message


@pytest.mark.parametrize(("months", "days"), [(0, 9000), (12, 364)])
def test_nothing_goes_by_default_or_early(model, first, teacher, months, days):
    first.play("magma")
    talking_room(teacher, teacher, "Hello")
    if months:
        keep_for(months)
    wait(days)
    before = everything_stored()
    retention.remove_idle()
    assert everything_stored() == before


def test_a_student_who_left_goes_whole_and_one_who_stayed_loses_nothing(model, teacher):
    lessons = Lessons(teacher)
    left, stayed = lessons.player(), lessons.player()
    for player, words in ((left, "words_of_a_leaver"), (stayed, "words_of_a_stayer")):
        player.play(words)
        terms = {"course": lessons.course, "version": lessons.course.versions.first(), "completed": timezone.now()}
        Completion.objects.create(learner=player.user, school_class=lessons.school_class, **terms)
    talking_room(teacher, teacher, "old_talk")
    wait(400)
    talking_room(teacher, stayed.user, "new_talk")
    keep_for(12)

    assert retention.forecast(12) == {"students": 1, "answers": 1, "certificates": 1, "rooms": 1}
    for chore in sweeper.DAILY:
        import_string(chore)()

    stored = everything_stored()
    kept = [words for words in ("of_a_leaver", "of_a_stayer", "old_talk", "new_talk") if words in stored]
    assert kept == ["of_a_stayer", "new_talk"]
    assert not User.objects.filter(pk=left.user.pk)
    for records in (Evidence, Mastery, Completion):
        assert set(records.objects.values_list("learner", flat=True)) == {stayed.user.pk}
    assert AuditEntry.objects.latest("pk").detail == "students: 1, rooms: 1"
    assert not any(retention.forecast(12).values())


def test_a_shared_room_goes_with_its_last_student(model, first, second):
    first.play("words_of_the_first")
    wait(400)
    User.objects.filter(pk=second.user.pk).update(last_login=timezone.now())
    keep_for(12)
    retention.remove_idle()
    assert "words_of_the_first" not in everything_stored()
    assert Room.objects.get().memberships.get().user == second.user
    wait(400)
    assert retention.forecast(12)["rooms"] == 1
    retention.remove_idle()
    assert not Room.objects.all()


def test_an_open_flag_and_former_staff_are_kept(model, first, teacher):
    flag = Flag.objects.create(message=talking_room(teacher, first.user, "help"), concern="harm", text="help")
    teacher.role = "student"
    teacher.save()
    wait(400)
    keep_for(12)
    retention.remove_idle()
    assert (User.objects.count(), Room.objects.count()) == (2, 2)
    Flag.objects.filter(pk=flag.pk).update(handled=timezone.now())
    retention.remove_idle()
    assert (User.objects.get(), Room.objects.count()) == (teacher, 0)


def test_the_job_outlives_a_failure_and_stops_when_turned_off(model, first, second, monkeypatch):
    User.objects.create(username="third")
    wait(400)
    keep_for(12)
    remove, tried = erasing.remove, []

    def fail_and_then_turn_off(actor, student):
        tried.append(student.pk)
        remove(actor, student)
        if len(tried) == 1:
            raise RuntimeError
        keep_for(0)

    monkeypatch.setattr(erasing, "remove", fail_and_then_turn_off)
    retention.remove_idle()
    assert len(tried) == 2
    assert User.objects.filter(is_staff=False).exclude(pk=tried[1]).count() == 2
    assert AuditEntry.objects.latest("pk").detail == "students: 1, rooms: 0"


def test_a_period_is_saved_only_once_confirmed(model, first, admin_client, admin_user):
    first.play("magma")
    wait(200)
    asked = admin_client.post(URL, {"retention_months": 6})
    assert asked.context["going"] == {"students": 1, "answers": 1, "certificates": 0, "rooms": 1}
    for wrong in ("1", "-6", "soon", ""):
        assert (
            "Nothing was saved"
            in admin_client.post(URL, {"retention_months": wrong, "confirmed": ""}, follow=True).text
        )
    assert SiteSettings.load().retention_months == 0
    admin_client.post(URL, {"retention_months": 6, "confirmed": ""})
    assert (SiteSettings.load().retention_months, Answer.objects.count()) == (6, 1)
    assert AuditEntry.objects.get(action="Changed the retention period").actor == admin_user
    admin_client.post(URL, {"retention_months": 0})
    assert SiteSettings.load().retention_months == 0


def test_expired_sessions_and_old_calls_go_whatever_the_period(monkeypatch):
    monkeypatch.setattr(tidying, "AT_ONCE", 2)
    for days in (-200, -100, -91, -89, 1):
        at = timezone.now() + timedelta(days=days)
        Session.objects.create(session_key=days, expire_date=at)
        ModelCall.objects.create(created=at, purpose=days, seconds=1, ok=True)
    for chore in sweeper.DAILY:
        import_string(chore)()
    assert Session.objects.get().pk == "1"
    assert set(ModelCall.objects.values_list("purpose", flat=True)) == {"-89", "1"}
