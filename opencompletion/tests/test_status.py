import os
import shutil
import time
from datetime import timedelta

import fakeredis
import pytest
from django.utils import timezone

from activities.models import ModelCall
from activities.publishing import publish
from opencompletion import health
from opencompletion.backups import making
from opencompletion.site import latency, parts
from rooms import assigning, queues
from rooms.models import Answer, Message
from rooms.tests.conftest import VOLCANOES, Student

URL = "/admin/status/"
pytestmark = pytest.mark.django_db


def called(purpose, times, minutes_ago=1, ok=True, model="small"):
    at = timezone.now() - timedelta(minutes=minutes_ago)
    ModelCall.objects.bulk_create(
        ModelCall(created=at, purpose=purpose, model=model, seconds=each, ok=ok) for each in times
    )


def test_without_redis_it_still_shows_the_longest_wait(admin_client, teacher):
    student = Student(assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher), "Ann")
    student.send("their_words")
    Answer.objects.update(created=timezone.now() - timedelta(minutes=5))
    page = admin_client.get(URL).text
    for expected in ("Not working: Redis", "1 answer is waiting", "5\xa0minutes", "The queues are in Redis"):
        assert expected in page
    assert "their_words" not in page


def test_feedback_that_is_still_to_be_written_counts_as_waiting(admin_client, teacher):
    Student(assigning.assign(publish(VOLCANOES.read_text(), owner=teacher).activity, teacher), "Ann")
    assert "No answer is waiting" in admin_client.get(URL).text
    Message.objects.filter(seq=1).update(task={"do": "feedback"})
    page = admin_client.get(URL).text
    assert "1 message still to write" in page and "No answer is waiting" not in page


def test_it_lists_queues_and_failed_jobs(admin_client, monkeypatch):
    redis = fakeredis.FakeRedis()
    monkeypatch.setattr(queues, "redis", lambda: redis)
    monkeypatch.setattr(queues, "queue", queues.queue.__wrapped__)
    monkeypatch.setattr(health, "redis_fault", lambda: None)
    assert "No job has failed" in admin_client.get(URL).text
    queues.PLAY.ring(1)
    queues.PLAY.ring(2)
    queues.note_failure("rooms.turns.play", 3, KeyError("their_words"))
    page = admin_client.get(URL)
    assert page.context["jobs"]["depths"][:2] == [("Grading", 2), ("Feedback and translation", 0)]
    assert "KeyError" in page.text and "their_words" not in page.text


def test_latency_is_by_purpose_and_period_and_reads_a_bounded_number_of_calls(monkeypatch, django_assert_num_queries):
    called("classify", range(1, 101))
    called("classify", [0.01] * 3, ok=False)
    called("warm", [500])
    called("chat", [9], minutes_ago=90, ok=False)
    called("chat", [9], minutes_ago=25 * 60)
    with django_assert_num_queries(1):
        calls = latency.latest_calls()
        hour, day = latency.period(calls, latency.HOUR), latency.period(calls, latency.DAY)
    assert hour == latency.Period([latency.Timing("Grading", 103, 3, 50, 95)], None)
    assert day.timings == [latency.Timing("Chat", 1, 1, None, None), *hour.timings]
    monkeypatch.setattr(latency, "MOST_CALLS", 10)
    calls = latency.latest_calls()
    assert len(calls) == 10
    assert latency.period(calls, latency.DAY).cut_at == calls[-1].created


def test_each_model_is_judged_by_its_latest_calls(settings, admin_client):
    names = ("well", "shaky", "down", "idle")
    settings.MODELS = {f"MODEL_{n}": {"url": "", "name": name, "key": "sk-secret"} for n, name in enumerate(names, 1)}
    for model, failed in (("well", 0), ("shaky", 2), ("down", 5)):
        called("chat", [1] * 5, minutes_ago=9, model=model)
        called("chat", [1] * failed, ok=False, model=model)
    assert [part.state for part in parts.models(latency.latest_calls())] == ["good", "warn", "bad", "unknown"]
    assert "sk-secret" not in admin_client.get(URL).text


def test_a_full_disk_and_an_old_backup_are_marked(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    assert parts.backup().state == "unknown"
    (backup := making.last_made()).touch()
    assert parts.backup().state == "good"
    os.utime(backup, (0, time.time() - 8 * 24 * 3600))
    assert parts.backup().state == "warn"
    full = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: full)
    assert parts.disk().state == "bad"
