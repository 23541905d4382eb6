"""The client against the stand-in, through each reply and fault that the protocol describes."""

import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.mock_unsandbox import (
    DROPPED,
    NOT_FOUND,
    PUBLIC_KEY,
    RATE_LIMITED,
    SECRET_KEY,
    SERVER_ERROR,
    TOO_MANY_RUNS,
    MockUnsandbox,
    Reply,
    refusal,
)
from codeexec import running
from codeexec.programs import Program, Unavailable, UnknownLanguage, never
from codeexec.unsandbox import catalogue, jobs, wire

PENDING = Reply(body={"job_id": "job-1", "status": "pending"})
RUNNING = Reply(body={"status": "running"})
DONE = Reply(body={"status": "completed", "stdout": "done", "exit_code": 0})


def run(cancelled=never, code="print(1)", **options):
    return running.execute(Program("python", code, **options), cancelled)


def outage():
    with pytest.raises(Unavailable) as raised:
        run()
    assert "test0" not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


def polled(service, *replies):
    service.script("POST", PENDING)
    service.script("GET", *replies)


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        (
            *("POST", "/execute", b'{"language": "python", "code": "print(1)"}'),
            "5e8ebd3e6067f91cdd2d03d310cfd013a0cc5c9d2f66802ae0d8c69221118f69",
        ),
        ("GET", "/jobs/job-123", b"", "94553d12a7d2739d39065032135c63aa9fb547d9d273a4bc883fded5e0028d16"),
        (
            *("POST", "/execute", rb"""{"language": "python", "code": "print('\u00e9')\n"}"""),
            "4c6a3733ebb1c1b33bd5b914e402b098c65adefcd53393dd4090890687b71ef8",
        ),
    ],
)
def test_signatures_match_the_vendors(method, path, body, expected):
    assert wire.signature(SECRET_KEY, 1700000000, method, path, body) == expected


def test_what_is_sent(service, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login someone password else")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    service.script("POST", DONE, DONE)
    run()
    run(env={"A": "b"}, ttl=0.5, network=True, artifacts=True, stdin="é")
    plain, full = (call.body for call in service.calls("POST"))
    assert plain == {
        **{"language": "python", "code": "print(1)", "ttl": 60},
        **{"network_mode": "zerotrust", "return_artifact": False},
    }
    assert [full[name] for name in ("env", "ttl", "network_mode", "return_artifact", "input_files")] == [
        *({"A": "b"}, 1, "semitrusted", True),
        [{"filename": "standard-input.txt", "content": "w6k="}],
    ]
    assert SECRET_KEY not in repr(service.calls("POST"))


def test_a_finished_first_reply_is_not_polled(service):
    service.at_once = True
    assert (run().stdout, service.calls("GET")) == ("1\n", [])


def test_polling_keeps_the_schedule_through_unknown_statuses_until_a_reply_has_none(service):
    polled(service, *[RUNNING] * 6, Reply(body={"status": "warming"}), Reply(body={"stdout": "done"}))
    assert run().stdout == "done"
    assert service.waits == [0.3, 0.45, 0.7, 0.9, 0.65, 1.6, 2, 2]


@pytest.mark.parametrize(
    "faults",
    [
        [NOT_FOUND] * 5,
        [*[SERVER_ERROR, DROPPED, Reply(body=b"{")] * 10, RUNNING, SERVER_ERROR],
        [DROPPED, NOT_FOUND, RATE_LIMITED],
    ],
)
def test_polling_outlasts_passing_faults(service, faults):
    polled(service, *faults, DONE)
    assert (run().stdout, len(service.calls("POST"))) == ("done", 1)


@pytest.mark.parametrize(
    ("faults", "message"),
    [([NOT_FOUND] * 6, "lost"), ([SERVER_ERROR, NOT_FOUND], "lost"), ([SERVER_ERROR] * 31, "stopped answering")],
)
def test_polling_gives_up_without_running_the_program_again(service, faults, message):
    polled(service, *faults, DONE)
    assert message in outage()
    assert [len(service.calls(route)) for route in ("POST", "GET", "DELETE")] == [1, len(faults), 1]


@pytest.mark.parametrize(
    "reply",
    [
        *(DROPPED, SERVER_ERROR, Reply(body=b"[]"), Reply(), Reply(body={"status": "pending", "job_id": ".."})),
        Reply(body={"status": "failed", "error": "no container"}),
        refusal(403, "forbidden", f"{PUBLIC_KEY} and {SECRET_KEY} have expired"),
    ],
)
def test_a_failed_start_is_an_outage_and_is_not_repeated(service, reply):
    service.script("POST", reply)
    assert "Unsandbox" in outage()
    assert (len(service.calls("POST")), service.calls("GET")) == (1, [])


def test_429_backs_off_and_honours_retry_after(service):
    service.script("POST", RATE_LIMITED, TOO_MANY_RUNS, Reply(429, headers={"Retry-After": "7"}), DONE)
    assert run().stdout == "done"
    assert service.waits[0] < service.waits[1] < service.waits[2] == 7
    service.script("POST", Reply(429, headers={"Retry-After": "3600"}))
    assert outage() == jobs.BUSY


def test_runs_past_our_own_cap_wait_their_turn(service, settings):
    settings.UNSANDBOX_RUNS_AT_ONCE = 2
    service.script("POST", *[Reply(body=DONE.body, held=True)] * 3)
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(run) for _ in range(3)]
        try:
            until(lambda: len(service.calls("POST")) >= 2 and len(service.waits) > 5)
            assert len(service.calls("POST")) == 2
        finally:
            service.release.set()
    assert [each.result().stdout for each in runs] == ["done"] * 3


def test_cancelling_ends_the_job(service):
    assert run(lambda: bool(service.calls("GET")), "import time; time.sleep(50)").status == "cancelled"
    until(lambda: [job["status"] for job in service.jobs.values()] == ["cancelled"])


def test_a_job_cancelled_before_its_id_came_is_ended_when_it_does(service, monkeypatch):
    monkeypatch.setattr(jobs, "TIME_TO_CANCEL", 0.5)
    service.script("POST", Reply(body=PENDING.body, held=True))
    assert run(lambda: bool(service.calls("POST"))).status == "cancelled"
    service.release.set()
    until(lambda: not any(thread.name == "unsandbox" for thread in threading.enumerate()))
    assert [call.path for call in service.calls("DELETE")] == ["/jobs/job-1"]


def test_a_job_that_never_ends_meets_the_deadline(service, monkeypatch):
    monkeypatch.setattr(jobs, "TIME_BEYOND_TTL", -59)
    polled(service, *[RUNNING] * 10_000)
    assert "no result within 1 seconds" in outage()
    until(lambda: service.calls("DELETE"))


def test_a_job_id_stays_one_part_of_the_path(service):
    service.script("POST", Reply(body={"job_id": "../a b?c#é%41~"}))
    service.script("GET", DONE)
    assert run().stdout == "done"
    assert service.calls("GET")[0].path == "/jobs/..%2Fa%20b%3Fc%23%C3%A9%2541~"


def test_a_redirect_is_not_followed(service):
    with MockUnsandbox() as other:
        service.script("POST", Reply(307, headers={"Location": other.env["UNSANDBOX_URL"] + "/execute"}))
        assert "redirect" in outage()
        assert other.calls("POST") == []


def test_clock_drift_is_told_from_bad_keys(service, settings):
    service.clock_ahead = 400
    assert "clock" in outage()
    settings.UNSANDBOX_SECRET_KEY += "x"
    assert "refused the keys" in outage()


@pytest.mark.parametrize("key", [SECRET_KEY, PUBLIC_KEY + "\nmore", f"“{PUBLIC_KEY}”"])
def test_a_public_key_that_cannot_be_right_is_never_sent(service, settings, key):
    settings.UNSANDBOX_PUBLIC_KEY = key
    assert "UNSANDBOX_PUBLIC_KEY" in outage()
    assert running.languages() == service.calls("languages") == service.calls("POST") == []


def test_a_huge_reply_is_refused(service, monkeypatch):
    monkeypatch.setattr(wire, "MAX_REPLY", 1000)
    service.script("POST", Reply(body={"stdout": "x" * 1000}))
    assert "more than" in outage()


def test_languages_are_kept_and_outlast_an_outage(service, monkeypatch):
    service.script("languages", SERVER_ERROR, Reply(body={"languages": ["node", "cobol", 3]}), DROPPED)
    assert {"python", "zig"} < set(running.languages())
    assert not running.takes_input("zig") and len(service.calls("languages")) == 1
    catalogue._kept.clear()
    monkeypatch.setattr(catalogue, "SECONDS_KEPT", 0)
    assert running.languages() == running.languages() == ["cobol", "javascript"]
    assert len(service.calls("languages")) == 3


def test_a_language_that_the_service_refuses_or_that_takes_no_input(service):
    service.script("languages", Reply(body={"languages": ["cobol"]}))
    with pytest.raises(UnknownLanguage):
        running.execute(Program("cobol", ""))
    with pytest.raises(Unavailable, match="input"):
        running.execute(Program("cobol", "", stdin="1"))
