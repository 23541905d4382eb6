import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from activities.llm import admission, endpoints, fairness, gateway, stopping, usage
from activities.llm.fairness import BACKGROUND, GRADING, REPLYING, FairLine, Gate, Ticket
from activities.llm.quirks import Request
from bench.mock_model import MockModel, Reply


def until(happened):
    deadline = time.monotonic() + 20
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_lanes_take_turns_by_rank_and_background_work_comes_last():
    line = FairLine()
    arrivals = [("draft", "", BACKGROUND), ("a4", "a", REPLYING), ("a1", "a", GRADING), ("a2", "a", GRADING)]
    for job, lane, rank in [*arrivals, ("a3", "a", GRADING), ("b1", "b", REPLYING), ("b2", "b", REPLYING)]:
        line.add(Ticket(job=job, lane=lane, rank=rank))
    foretold, served = [ticket.job for ticket in line], []
    while ticket := line.first():
        line.remove(ticket)
        served.append(ticket.job)
    assert foretold == served == ["a1", "b1", "a2", "b2", "a3", "a4", "draft"]


def test_neither_one_lane_nor_background_work_takes_every_place():
    admitted = []
    gate = Gate(lambda: 5, admitted.append, lane_limit=4)
    for lane, rank in [("big", GRADING)] * 500 + [("", BACKGROUND), ("small", REPLYING)]:
        gate.join(Ticket(lane=lane, rank=rank))
    assert [ticket.lane for ticket in admitted] == ["big"] * 4 + ["small"]


@pytest.fixture
def server(settings, request):
    with MockModel() as model, ThreadPoolExecutor(40) as threads:
        settings.MODELS = {"MODEL_1": {"url": model.url, "key": "", "name": request.node.name}}
        endpoint = endpoints.resolve("")

        def call(purpose, class_id):
            with usage.charged_to(class_id):
                asked = Request(purpose, [{"role": "user", "content": f"{purpose} {class_id}"}], 5)
                return gateway.complete(endpoint, asked).text

        model.ask = lambda *args: threads.submit(call, *args)
        model.door = admission.door(endpoint)
        model.respond = lambda call: "ok"
        yield model


def test_a_small_class_does_not_wait_for_a_large_one(db, server, settings):
    settings.MODEL_CALLS_AT_ONCE = {"MODEL_1": 1}
    with server.holding():
        calls = [server.ask("classify", 500) for _ in range(20)]
        until(lambda: len(server.door.gate.waiting()) == 19)
        calls += [server.ask("draft", None), server.ask("feedback", 5)]
        until(lambda: len(server.door.gate.waiting()) == 21)
        assert len(server.wait_for(1)) == 1
    assert {call.result() for call in calls} == {"ok"}
    order = [call.prompt for call in server.calls()]
    assert (order.index("feedback 5"), order[-1]) == (2, "draft None")


def test_a_server_that_refuses_is_sent_only_what_it_was_taking(db, server, monkeypatch):
    monkeypatch.setattr(admission, "SECONDS_TO_DOUBLE", 3600)
    refusal = Reply(status=429, headers={"retry-after-ms": "1"})
    server.script(Reply("ok", delay=60), Reply("ok", delay=60), *[refusal] * 10)
    stops = [stopping.Stop(), stopping.Stop()]

    def slow(stop):
        with stop.applied(), pytest.raises(stopping.Stopped):
            gateway.complete(server.door.endpoint, Request("classify", [{"role": "user", "content": "slow"}], 5))

    for stop in stops:
        threading.Thread(target=slow, args=[stop]).start()
    server.wait_for(2)
    calls = [server.ask("classify", 500)]
    until(lambda: server.door.gate.waiting())
    calls += [server.ask("classify", 500) for _ in range(9)]
    until(lambda: len(server.door.gate.waiting()) == 10)
    assert len(server.calls()) == 3
    for stop in stops:
        stop.pull()
    assert {call.result() for call in calls} == {"ok"}


def test_the_workers_share_a_limit(server, settings, monkeypatch):
    settings.MODEL_CALLS_AT_ONCE = {"MODEL_1": 9}
    monkeypatch.setattr(admission, "workers", 2)
    assert server.door.limit() == 4


def test_grading_for_a_background_job_is_background_work():
    token = fairness.current.set(Ticket(rank=BACKGROUND))
    assert admission.ticket("classify", 1).rank == BACKGROUND
    fairness.current.reset(token)
    assert admission.ticket("classify", 1).rank == GRADING
