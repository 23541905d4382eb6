import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from fakeredis import FakeRedis
from redis import RedisError

from activities.tests.test_fairness import until
from rooms import events, leases, places, queues, sweeper, translating, workers
from rooms.queues import PLAY, Job, lane_of

NOTE = Job("turns", f"{__name__}.note")
done = []
go = threading.Event()


def note(row):
    if row < 0:
        raise ValueError("a student's words")
    go.wait(20)
    done.append(row)


@pytest.fixture(autouse=True)
def redis(monkeypatch):
    fake = FakeRedis()
    fake.flushall()
    monkeypatch.setattr(queues.django_rq, "get_connection", lambda name: fake)
    monkeypatch.setitem(workers.THREADS, "turns", 1)
    for cached in (queues.redis, queues.queue):
        cached.cache_clear()
    done.clear()
    go.clear()
    yield fake
    go.set()
    for cached in (queues.redis, queues.queue):
        cached.cache_clear()


def take_all(worker):
    while queues.queue("turns").count:
        worker.crews["turns"].take()


def test_lanes_take_turns_at_the_threads():
    worker = workers.ThreadedWorker()
    for row in range(20):
        NOTE.ring(row, "big")
    NOTE.ring(99, "small")
    assert queues.depths()["turns"] == 21
    take_all(worker)
    worker._pulse()
    assert queues.depths()["turns"] == 20
    go.set()
    until(lambda: len(done) == 21)
    assert done[:4] == [0, 1, 99, 2]


def test_a_stopping_worker_hands_back_what_it_began_and_what_it_took():
    worker = workers.ThreadedWorker()
    for row in range(3):
        NOTE.ring(row, "a class")
    take_all(worker)
    worker.stopping.set()
    worker._hand_back()
    assert [(job.args[0], job.meta["lane"]) for job in queues.queue("turns").jobs] == [(n, "a class") for n in range(3)]
    go.set()
    until(lambda: done)


def test_failures_are_few_and_quote_nothing(redis):
    worker = workers.ThreadedWorker()
    for row in range(1, 61):
        NOTE.ring(-row)
    take_all(worker)
    until(lambda: not worker.crews["turns"].gate.inside())
    latest = queues.failures()[0]
    assert (latest.function, latest.row, latest.exception) == (NOTE.function, -60, "ValueError")
    assert len(queues.failures()) == queues.FAILURES_KEPT and b"words" not in redis.lindex(queues.FAILURES, 0)


def test_no_error_ends_a_chore():
    worker = workers.ThreadedWorker()
    chore = Mock(side_effect=[RedisError, OperationalError, KeyError, *[None] * 10_000])
    thread = worker._keep_doing(chore, 0.001)
    until(lambda: chore.call_count > 4)
    worker.stopping.set()
    thread.join()


def test_a_ring_during_the_work_sends_the_holder_round_again(redis):
    rounds = []

    def work():
        rounds.append("holder")
        if len(rounds) == 1:
            leases.hold("lease:x", lambda: rounds.append("other"))

    leases.hold("lease:x", work)
    assert rounds == ["holder", "holder"] and not redis.keys("lease:*")


def test_the_sweeper_finds_dropped_work_behind_a_backlog_and_rings_it_once(first, monkeypatch):
    monkeypatch.setattr(sweeper, "GRACE", -sweeper.GRACE)
    first.send("magma")
    NOTE.ring(1)
    sweeper.ring_dropped()
    sweeper.ring_dropped()
    assert queues.not_begun()["turns"] == [NOTE.name(1), PLAY.name(first.run.pk)]
    assert queues.queue("turns").jobs[1].meta == {"lane": lane_of(first.room)}


def daily():
    done.append("daily")


def test_a_daily_chore_is_done_once_even_if_another_fails(monkeypatch):
    monkeypatch.setattr(sweeper, "DAILY", [NOTE.function, f"{__name__}.daily"])
    with ThreadPoolExecutor(1) as thread:
        for _worker in range(2):
            thread.submit(sweeper.do_daily).result()
    assert done == ["daily"] and [failure.exception for failure in queues.failures()] == ["TypeError"]


def test_a_place_is_told_as_it_moves_and_costs_nothing_otherwise(first, monkeypatch, django_assert_num_queries):
    told = []
    monkeypatch.setattr(events, "publish", lambda room, frame, audience: told.append(frame()))
    seq, job, usher = first.send("magma").message.seq, PLAY.name(first.run.pk), places.Usher()
    with django_assert_num_queries(0):
        usher.look({})
        usher.look({job: 4})
    for now in ({job: 3}, {job: 3}, {job: 1}, {}, {}):
        usher.look(now)
    texts = ["3 answers are ahead of yours.", "1 answer is ahead of yours.", ""]
    assert told == [{"type": "place", "seq": seq, "text": text} for text in texts]


def test_a_class_shares_one_call_for_a_translation(transactional_db, model):
    with ThreadPoolExecutor(30) as threads, model.holding("translate"):
        wanted = [threads.submit(translating.translate, "Why?", "Spanish", "") for _ in range(30)]
        model.wait_for(1)
        until(lambda: all(each.running() for each in wanted))
    assert {each.result() for each in wanted} == {translating.translate("Why?", "Spanish", "")}
    assert len(model.calls()) == 1
