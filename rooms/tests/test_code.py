import uuid
from base64 import b64decode
from datetime import timedelta
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from activities.rendering import render
from codeexec import programs
from codeexec.programs import Result, Unavailable
from opencompletion.tests.access_world import png
from people.models import SiteSettings, User
from rooms import assigning, posting, screen, sweeper
from rooms.access import Refused, Seat
from rooms.chat import job as chat_job
from rooms.chat import replying
from rooms.code import artifacts, helping, job, quota, runs
from rooms.code.actions import CancelCode
from rooms.models import Artifact, CodeRun, Message
from rooms.queues import RUN_CODE
from rooms.safety import erasing, exporting, moderating
from rooms.tests.conftest import Student

pytestmark = pytest.mark.django_db
FINE = Result("completed", "<b>printed</b>", "", 0, 0.02)
CRASH = Result("completed", "", "ZeroDivisionError", 1, 0.02)


@pytest.fixture(autouse=True)
def _back_end(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr("codeexec.running.languages", lambda: ["python"])


@pytest.fixture
def work(monkeypatch):
    """Does a worker's part, with a back end that gives or raises `outcome`. Gives the programs that reached it."""

    def work(outcome=FINE):
        reached = []

        def execute(program, cancelled):
            reached.append(program)
            if isinstance(outcome, Exception):
                raise outcome
            return outcome() if callable(outcome) else outcome

        monkeypatch.setattr("codeexec.running.execute", execute)
        for pk in CodeRun.objects.values_list("pk", flat=True):
            job.carry_out(pk)
        return reached

    return work


def start(student, code="print(1)", **options):
    runs.start(student.seat, run := runs.draft("py", code), **options)
    return run


def making(**files):
    return Result("completed", exit_code=0, artifacts=[programs.Artifact(*each) for each in files.items()])


def shown(seat):
    return "".join(message["html"] for message in screen.catch_up(seat, 0)["messages"])


def client_of(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def order(client, **body):
    return client.post("/api/code/execute", {"language": "python", "code": "1"} | body, "application/json")


@pytest.mark.parametrize(
    ("markdown", "marks"),
    [
        ("```C++\nint x;\n```", 'class="runs-cpp '),
        ("```\n#include <stdio.h>\n```", 'class="guessed-c"'),
        ("    print(1)", 'class="guessed-python"'),
        ("```python\n\n\nx\n```", ">\n\n<span"),
    ],
)
def test_a_block_names_its_language_and_keeps_its_lines(markdown, marks):
    assert marks in render(markdown)


def test_a_room_sees_a_run_once_and_as_text(first, second, work):
    key = uuid.uuid4()
    for _resend in range(2):
        start(first, "'''\n```\n<img src=x>'''", key=key)
    assert screen.catch_up(second.seat, 0)["messages"][-1]["pending"]
    assert len(work()) == 1
    page = shown(second.seat)
    assert "&lt;b&gt;printed" in page and "Exit code 0" in page and "0.02 s" in page and "<img" not in page


@pytest.mark.parametrize("why", ["led", "muted", "private", "hidden"])
def test_runs_kept_from_classmates(why, assignment, teacher, work):
    if why == "led":
        assignment = assigning.assign(assignment.activity, teacher, "led")
    one, two = Student(assignment, "One"), Student(assignment, "Two")
    posting.say(one.room.pk, source := Message(kind="feedback", audience=one.user if why == "private" else None))
    one.user.memberships.update(muted=why == "muted")
    run = start(one, "secretly = 1", source=source.seq)
    work(making(note=b"secretly"))
    if why == "hidden":
        moderating.set_hidden(teacher, run.message, True)
    address = Artifact.objects.get().get_absolute_url()
    for user, sees in ((one.user, why != "hidden"), (two.user, False), (teacher, True)):
        assert ("secretly" in shown(Seat(user, one.room.pk))) == sees
        assert client_of(user).get(address).status_code == (200 if sees else 404)


def test_cancelling_has_the_last_word_and_leaves_no_file(first, second, work, tmp_path):
    cancel = CancelCode(key=uuid.uuid4(), seq=start(first).message.seq)
    with pytest.raises(Refused, match="Only the person"):
        cancel.perform(second.seat)
    work(lambda: cancel.perform(first.seat) and making(late=b"late"))
    assert CodeRun.objects.get().status == "cancelled"
    assert not Artifact.objects.exists() and not list(tmp_path.glob("*/*"))


def test_a_run_that_workers_keep_dropping_is_swept_and_then_ends(first, work):
    run = start(first)
    CodeRun.objects.update(status="running", tries=job.MOST_TRIES, created=timezone.now() - timedelta(minutes=1))
    assert sweeper._unfinished()[RUN_CODE] == [run.pk]
    assert work() == []
    assert "kept stopping" in shown(first.seat) and not sweeper._unfinished()[RUN_CODE]


def test_an_outage_is_not_the_programs_fault(first, work):
    start(first)
    work(Unavailable("bad key unsb-pk-1"))
    page = shown(first.seat)
    assert "cannot be run just now" in page and "unsb" not in page and "Explain" not in page


@pytest.mark.parametrize(
    ("name", "data", "content_type", "saved_as"),
    [
        ("plot.html", png(), "image/png", 'inline; filename="plot.html"'),
        ("film", b"\0\0\0\x18ftypmp42", "video/mp4", 'inline; filename="film"'),
        ("../a\r\n.png", b"<script>1</script>", "text/plain; charset=utf-8", 'inline; filename="a__.png"'),
        ("a.svg", b"<svg onload='1'/>", "text/plain; charset=utf-8", 'inline; filename="a.svg"'),
        ("a.html", "<script>".encode("utf-16"), "application/octet-stream", 'attachment; filename="a.html"'),
    ],
)
def test_a_file_is_what_its_content_says(name, data, content_type, saved_as, first, work):
    async def body(response):
        return b"".join([piece async for piece in response])

    start(first)
    work(making(**{name: data}))
    client, address = client_of(first.user), Artifact.objects.get().get_absolute_url()
    response = client.get(address)
    assert (response["Content-Type"], response["Content-Disposition"]) == (content_type, saved_as)
    assert "sandbox" in response["Content-Security-Policy"] and response["X-Content-Type-Options"] == "nosniff"
    assert async_to_sync(body)(client.get(f"{address}?download")) == data
    assert "<script" not in shown(first.seat) and "<svg" not in shown(first.seat)


def test_files_are_bounded_and_expire(first, work, monkeypatch, tmp_path, django_capture_on_commit_callbacks):
    monkeypatch.setattr(artifacts, "MOST_A_PERSON", 10)
    start(first)
    work(making(small=b"12345", large=b"123456"))
    assert "1 file was not kept" in shown(first.seat)
    artifacts.expire()
    assert list(map(Path.read_bytes, tmp_path.glob("*/*"))) == [b"12345"]
    Artifact.objects.update(created=artifacts.oldest_kept())
    with django_capture_on_commit_callbacks(execute=True):
        artifacts.expire()
    assert not list(tmp_path.glob("*/*")) and "deleted after 30 days" in shown(first.seat)


def test_export_and_erasure(first, second, teacher, work, tmp_path, django_capture_on_commit_callbacks):
    start(first, "mine = 1")
    work(making(note=b"mine"))
    held = exporting.export(teacher, first.user)
    assert (held["programs"][0]["code"], b64decode(held["program_files"][0]["base64"])) == ("mine = 1", b"mine")
    with django_capture_on_commit_callbacks(execute=True):
        erasing.erase(teacher, first.user)
    assert "mine" not in shown(second.seat) and not CodeRun.objects.exists() and not list(tmp_path.glob("*/*"))


def test_queries_do_not_grow_with_runs(first, work):
    counts = []
    for _ in range(2):
        start(first)
        work(making(note=b"a"))
        shown(first.seat)
        with CaptureQueriesContext(connection) as queries:
            shown(first.seat)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def ask(student, work):
    run = start(student, "print(1 / 0)")
    work(CRASH)
    helping.ask(student.seat, uuid.uuid4(), runs.seen_at(student.seat, run.message.seq), fix=True)
    return student.room.messages.get(kind="reply")


def allow_the_model(assignment):
    assignment.model_chat = True
    assignment.save()


def test_help_aids_the_askers_later_answers_in_that_visit(assignment, first, second, model, work):
    with pytest.raises(Refused, match="not turned on"):
        ask(first, work)
    allow_the_model(assignment)
    model.script("incorrect", "incorrect", "correct", purpose="classify")
    model.script("Divide by two.", purpose="chat")
    before = first.play("lava")
    chat_job.fill(ask(first, work).pk)
    assert "1 / 0" in str(model.calls("chat")) and "ZeroDivisionError" in str(model.calls("chat"))
    assert "Divide by two" in shown(first.seat) and "Divide by two" not in shown(second.seat)
    answers = [before, second.play("ash"), first.play("magma"), first.play("Steam")]
    assert [(answer.visit, answer.aided) for answer in answers] == [(1, False), (1, False), (1, True), (2, False)]


def test_a_model_that_said_nothing_was_no_aid(assignment, first, model, work):
    allow_the_model(assignment)
    replying.cut_short(ask(first, work), "failed")
    assert not first.send("magma").aided


def test_an_answers_fenced_code_is_a_block(first):
    first.send("Like so:\n```js\nlet a\n```")
    assert 'class="runs-javascript ' in shown(first.seat)


def test_the_api(first, second, work):
    client = client_of(first.user)
    job_id = order(client, env={"A": "b"}, ttl=5, return_artifact=True).json()["job_id"]
    address = f"/api/code/jobs/{job_id}"
    assert client.get(address).json()["status"] == "pending"
    assert work(making(note=b"hi")) == [programs.Program("python", "1", "", {"A": "b"}, 5, False, True)]
    result = client.delete(address).json()
    assert (result["status"], result["success"], result["exit_code"]) == ("completed", True, 0)
    assert result["artifacts"] == [{"filename": "note", "mime_type": "text/plain", "content_base64": "aGk=", "size": 2}]
    assert CodeRun.objects.get().env == {} and "ran a program" not in shown(second.seat)

    address = "/api/code/jobs/" + order(client, room=str(first.room.pk)).json()["job_id"]
    assert "ran a program" in shown(second.seat)
    assert client_of(second.user).delete(address).json()["error"] == "not_found"
    assert client.delete(address).json()["status"] == "cancelled"
    assert client.get("/api/code/jobs/job-1").json()["error"] == "not_found"


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"code": " "}, 400, "no code"),
        ({"code": None}, 400, "code:"),
        ({"code": "x" * 100_001}, 400, "too long"),
        ({"language": "klingon"}, 400, "are: python"),
        ({"ttl": 901}, 400, "ttl:"),
        ({"env": {"A B": "c"}}, 400, "A B"),
        ({"env": {"A": 1}}, 400, "env.A:"),
        ({"network_mode": "open"}, 400, "network_mode:"),
        ({"network_mode": "semitrusted"}, 403, "administrator"),
        ({"room": str(uuid.UUID(int=1))}, 404, "no such"),
    ],
)
def test_bad_requests(first, body, status, words):
    response = order(client_of(first.user), **body)
    assert response.status_code == status and words in response.json()["message"]
    assert not CodeRun.objects.exists()


def test_who_may_call(first):
    outsider, strict = User.objects.create(username="outsider"), client_of(first.user, enforce_csrf_checks=True)
    errors = [order(client).json()["error"] for client in (Client(), client_of(outsider), strict)]
    assert errors == ["not_signed_in", "forbidden", "csrf_failed"]
    strict.get(first.room.get_absolute_url())
    strict.defaults["HTTP_X_CSRFTOKEN"] = strict.cookies["csrftoken"].value
    assert order(strict).status_code == 200
    assert strict.post("/api/code/execute", b"{\xff", "application/json").status_code == 400
    marked = b'\xef\xbb\xbf{"code": 1}'
    assert strict.post("/api/code/execute", marked, "application/json").json()["message"].startswith("code:")


def test_an_administrator_allows_the_network(first, work, monkeypatch):
    monkeypatch.setattr("codeexec.running.backend_name", lambda: "unsandbox")
    SiteSettings.objects.create(pk=1, code_network=True)
    for mode in ("semitrusted", None):
        order(client_of(first.user), network_mode=mode)
    assert sorted(program.network for program in work()) == [False, True]


def test_the_quota_is_each_persons_own(first, second, work, monkeypatch):
    client = client_of(first.user)
    for _ in range(quota.MOST_AT_ONCE):
        start(first)
    assert order(client).json()["error"] == "concurrency_limit_reached"
    work()
    monkeypatch.setattr(quota, "MOST_A_MINUTE", quota.MOST_AT_ONCE)
    refusal = order(client)
    assert refusal.status_code == 429 and 0 < int(refusal["Retry-After"]) <= 60
    assert order(client_of(second.user)).status_code == 200
    CodeRun.objects.update(created=timezone.now() - timedelta(seconds=61))
    assert order(client).status_code == 200
