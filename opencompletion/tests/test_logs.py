import asyncio
import io
import json
import logging
import threading

import environ
import pydantic
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.urls import path

from activities.llm import endpoints, gateway
from activities.llm.quirks import Request
from bench.mock_model import MockModel, Reply
from codeexec.programs import Unavailable
from opencompletion import logs, urls
from people.models import User

ANSWER, KEY, CODE = "marked_answer", "sk-marked-key", "marked-code"
logger = logging.getLogger("rooms.turns")
urlpatterns = [path("join/<code>/", lambda request, code: {}[request.POST["answer"]]), *urls.urlpatterns]


@pytest.fixture(params=[logs.JsonLines, logs.ReadableLines])
def log(request, caplog):
    """Everything that is logged down to DEBUG, none of which may hold a marked word."""
    handler = logging.StreamHandler(stream := io.StringIO())
    handler.setFormatter(request.param())
    caplog.set_level(logging.DEBUG)
    logging.root.addHandler(handler)
    yield stream
    logging.root.removeHandler(handler)
    assert "marked" not in stream.getvalue()
    if request.param is logs.JsonLines:
        assert all(json.loads(line)["level"] for line in stream.getvalue().splitlines())


def repeat_a_row():
    with transaction.atomic():
        User.objects.bulk_create([User(username=ANSWER), User(username=ANSWER)])


def fail_twice():
    try:
        {}[ANSWER]
    except KeyError as error:
        raise ExceptionGroup(ANSWER, [OSError(2, ANSWER, ANSWER)]) from error


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("fail", "kept"),
    [
        (repeat_a_row, ["IntegrityError: ", "in repeat_a_row"]),
        (lambda: pydantic.TypeAdapter(int).validate_python(ANSWER), ["ValidationError"]),
        (fail_twice, ["KeyError", "FileNotFoundError: No such file", "ExceptionGroup"]),
    ],
)
def test_an_error_keeps_its_type_and_frames_but_not_its_words(log, fail, kept):
    with pytest.raises(Exception) as raised:
        fail()
    logger.error("Answer %d failed: %s", 7, raised.value, exc_info=raised.value)
    assert [part for part in ("Answer 7 failed", "Traceback", *kept) if part not in log.getvalue()] == []


def test_a_wrongly_written_call_does_not_spill_its_arguments():
    record = logging.makeLogRecord({"name": "rooms", "msg": "Answer %d", "args": (ANSWER,)})
    assert json.loads(logs.JsonLines().format(record))["message"] == "Answer %d"


@pytest.mark.urls(__name__)
def test_a_failed_page_is_named_by_its_pattern(log, client, caplog, db):
    client.raise_request_exception = False
    assert client.post(f"/join/{CODE}/?token={KEY}", {"answer": ANSWER}).status_code == 500
    assert CODE in caplog.text and ANSWER in caplog.text  # as Python's own formatter gives it
    assert "/join/<code>/" in log.getvalue() and "KeyError" in log.getvalue()


def test_a_model_that_fails_is_explained_without_the_key_or_prompt(log, settings):
    with MockModel() as model:
        settings.MODELS = {"MODEL_1": {"url": f"{model.url}/{CODE}", "name": "small", "key": KEY}}
        model.script(Reply(f"Bad key {KEY} for {ANSWER}", status=401))
        request = Request("classify", [{"role": "user", "content": ANSWER}], max_tokens=5)
        with pytest.raises(gateway.ModelUnavailable):
            gateway.complete(endpoints.resolve("MODEL_1"), request)
    assert "MODEL_1 failed: HTTP 401" in log.getvalue()
    assert "httpcore" in log.getvalue()


def test_what_nobody_catches_is_logged_as_carefully(log, monkeypatch):
    async def abandon():
        asyncio.get_running_loop().call_soon({}.pop, ANSWER)
        await asyncio.sleep(0)

    asyncio.run(abandon())
    monkeypatch.setattr(threading, "excepthook", None)
    logs.configuration(environ.Env())
    thread = threading.Thread(target=int, args=[ANSWER])
    thread.start()
    thread.join()
    logger.warning("%s", Unavailable(f"Unsandbox answered with HTTP 400 ({ANSWER})."))
    assert all(part in log.getvalue() for part in ("KeyError", "A thread died", "ValueError", "HTTP 400"))


@pytest.mark.parametrize(
    ("terminal", "setting", "expected"),
    [(True, "", logs.ReadableLines), (False, "", logs.JsonLines), (True, "JSON", logs.JsonLines)],
)
def test_the_format_follows_the_terminal_unless_it_is_set(monkeypatch, terminal, setting, expected):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("LOG_FORMAT", setting)
    assert logs.configuration(environ.Env())["formatters"]["lines"]["()"] is expected
    monkeypatch.setenv("LOG_FORMAT", "xml")
    with pytest.raises(ImproperlyConfigured, match="json or text"):
        logs.configuration(environ.Env())
