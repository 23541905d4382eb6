import json
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from activities.llm import endpoints, gateway, thinking, usage
from activities.llm.builtin import process
from activities.llm.gateway import ModelUnavailable, RequestRefused
from activities.llm.quirks import Request
from activities.models import ModelCall
from bench.mock_model import Reply

pytest_plugins = ["activities.tests.mock_endpoints"]

MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "private words"}]


def ask(on_text=None, seconds=None, **fields):
    request = Request("feedback", MESSAGES, 50, **fields)
    return gateway.complete(endpoints.resolve("MODEL_1"), request, on_text, seconds)


def test_the_default_is_model_1_or_else_the_lowest(settings):
    def configure(*numbers):
        settings.MODELS = {f"MODEL_{n}": {"url": "http://127.0.0.1/v1", "key": "k", "name": "m"} for n in numbers}

    configure(0, 1, 2)
    assert [endpoints.resolve(name).name for name in ("MODEL_0", "MODEL_9", "")] == ["MODEL_0", "MODEL_1", "MODEL_1"]
    configure(10, 2)
    assert endpoints.resolve("MODEL_1").name == "MODEL_2"
    configure()
    assert endpoints.resolve("MODEL_3").builtin


def test_a_plain_call(outside_mock, logged, settings):
    settings.MODELS["MODEL_1"]["url"] += "/chat/completions/"
    outside_mock.script("Two words", Reply("Uncounted", usage=False))
    assert [ask().text, ask().text] == ["Two words", "Uncounted"]
    call = outside_mock.calls()[0]
    assert endpoints.resolve("").url == outside_mock.url
    assert set(call.body) == {"model", "messages", "temperature", "max_tokens"}
    assert call.headers["authorization"] == "Bearer sk-hidden-key"
    assert call.headers["content-type"] == "application/json"
    assert "x-purpose" not in call.headers
    assert [(entry.ok, entry.output_tokens) for entry in logged] == [(True, 2), (True, None)]


def test_streams_share_a_connection_and_count_tokens(outside_mock, logged):
    for _ in range(3):
        pieces = []
        assert ask(pieces.append).text == "".join(pieces)
    assert len(pieces) == logged[-1].output_tokens == 100
    assert outside_mock.connections == 1


def test_a_whole_reply_to_a_request_for_a_stream(outside_mock):
    outside_mock.script(Reply(raw=b'{"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}'))
    pieces = []
    assert ask(pieces.append).text == "Hi"
    assert pieces == ["Hi"]


def test_many_calls_are_in_flight_at_once(outside_mock):
    with ThreadPoolExecutor(120) as pool:
        with outside_mock.holding():
            replies = [pool.submit(ask) for _ in range(120)]
            outside_mock.wait_for(120)
        assert all(reply.result().text for reply in replies)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("max_tokens", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
        ("temperature", "Unsupported value: 'temperature' does not support 0"),
        ("logprobs", 'Unknown name "logprobs": Cannot find field.'),
        ("top_logprobs", "top_logprobs is not allowed"),
        ("stream_options", "Extra inputs are not permitted: stream_options"),
        ("stream_options", "Bad request"),
    ],
)
def test_a_refused_field_is_dropped_and_remembered(outside_mock, logged, field, message):
    outside_mock.respond = lambda call: Reply(message, status=400) if field in call.body else "Fine"
    for _ in range(2):
        assert ask([].append, top_logprobs=1).text == "Fine"
    assert len(outside_mock.calls()) == 3
    last = outside_mock.calls()[-1].body
    assert last.get("max_completion_tokens" if field == "max_tokens" else "max_tokens") == 50
    assert logged[0].failures == 0


def test_a_server_with_no_system_role(outside_mock):
    outside_mock.script(Reply("System role not supported", status=400))
    ask()
    assert outside_mock.calls()[1].body["messages"] == [{"role": "user", "content": "Be brief.\n\nprivate words"}]


def test_a_refusal_that_only_quotes_a_field_teaches_nothing(outside_mock):
    outside_mock.script(*[Reply("Filtered: 'the temperature rises'", status=400)] * 2)
    with pytest.raises(RequestRefused):
        ask()
    ask()
    assert outside_mock.calls()[-1].body["temperature"] == 0


@pytest.mark.parametrize("text", ["", "<think>Let me"])
def test_an_empty_reply_that_was_cut_off_earns_headroom(outside_mock, text):
    outside_mock.script(Reply(text, finish_reason="length"), "Done")
    assert ask().text == "Done"
    ask()
    sent = [(call.body["max_tokens"], call.body.get("reasoning_effort")) for call in outside_mock.calls()]
    assert sent == [(50, None), (2098, "low"), (2098, "low")]


def test_a_model_that_is_only_wordy_gets_headroom_once(outside_mock):
    outside_mock.script(Reply("Well now", finish_reason="length"))
    ask(needs_whole=True)
    ask()
    assert [call.body["max_tokens"] for call in outside_mock.calls()] == [50, 2098, 50]


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_thinking_is_never_streamed(outside_mock, opening):
    outside_mock.respond = lambda call: Reply(list(f"{opening}the key is 4</think>\n\n1 < 2"))
    for _ in range(2):
        pieces = []
        assert ask(pieces.append).text == "".join(pieces) == "1 < 2"
    assert len(pieces) > 1


@given(st.text("ab <>/\n"), st.text("cd <\n"), st.integers(1, 9))
def test_thinking_is_removed_however_the_stream_is_cut(thought, said, size):
    whole, pieces = f"<think>{thought}</think>{said}", []
    relay = thinking.Relay(pieces.append)
    for end in range(0, len(whole) + size, size):
        relay.offer(whole[:end], may_be_thinking=False)
    relay.show(thinking.visible(whole))
    assert "".join(pieces) == said.strip()


@pytest.mark.parametrize(
    "fault",
    [
        Reply(status=500),
        Reply(hang_up=True),
        Reply("Half of", finish_reason=None),
        Reply(raw=b"<html>"),
        Reply(raw=json.dumps({"choices": [7]}).encode()),
    ],
)
def test_faults_are_retried_without_repeating_text(outside_mock, logged, fault):
    ask()
    outside_mock.script(fault, "Half of it", fault, fault, fault)
    pieces = []
    assert ask(pieces.append).text == "".join(pieces) == "Half of it"
    with pytest.raises(ModelUnavailable):
        ask(pieces.append)
    assert [(entry.ok, entry.failures) for entry in logged[1:]] == [(True, 1), (False, 3)]


def test_waits_are_not_failures(outside_mock, logged):
    outside_mock.script(*[Reply(status=429, headers={"retry-after-ms": "2"})] * 5)
    assert ask().text
    assert (logged[0].waits, logged[0].failures) == (5, 0)


def test_a_wait_past_the_deadline_is_not_begun(outside_mock):
    outside_mock.script(Reply(status=429, headers={"Retry-After": "3600"}))
    with pytest.raises(ModelUnavailable) as raised:
        ask()
    assert "busy" in raised.value.notice


@pytest.mark.parametrize("reply", [Reply("Late", delay=30), Reply("drip " * 1000, token_delay=0.03)])
def test_the_deadline_covers_the_whole_call(outside_mock, reply):
    outside_mock.script(reply)
    with pytest.raises(ModelUnavailable, match="in time"):
        ask([].append, seconds=0.2)


def test_errors_hold_neither_key_nor_prompt(outside_mock, caplog):
    outside_mock.script(Reply("Bad key sk-hidden-key for private words", status=401))
    with pytest.raises(ModelUnavailable, match="MODEL_API_KEY_1") as raised:
        ask()
    told = "".join(traceback.format_exception(raised.value)) + caplog.text + repr(endpoints.configured())
    assert "hidden-key" not in told and "private words" not in told
    assert len(outside_mock.calls()) == 1


def test_check_names_the_fix(outside_mock, settings):
    assert gateway.check(endpoints.resolve("")) is None
    outside_mock.script(Reply(status=404))
    assert "MODEL_NAME_1" in gateway.check(endpoints.resolve(""))
    settings.MODELS["MODEL_1"]["key"] = "“pasted”"
    assert "malformed" in gateway.check(endpoints.resolve(""))


def test_the_builtin_model_is_told_the_purpose_and_skips_proxies(builtin_mock, outside_mock, settings, monkeypatch):
    settings.MODELS = {}
    monkeypatch.setenv("http_proxy", outside_mock.url)
    assert ask().text
    assert builtin_mock.calls()[0].headers["x-purpose"] == "feedback"
    assert outside_mock.connections == 0


def test_the_notice_shows_the_download(builtin_mock, monkeypatch):
    monkeypatch.setattr(process, "status", lambda socket: process.Status("downloading", 41))
    builtin_mock.script(Reply(status=503))
    with pytest.raises(ModelUnavailable) as raised:
        ask()
    assert raised.value.notice == "The model is still downloading (41%)."


@pytest.mark.django_db
def test_the_usage_log_is_written_in_one_query(monkeypatch, django_assert_max_num_queries):
    waiting = [usage.Usage("classify", "m", input_tokens=9, waits=2, ok=True), usage.Usage("feedback", "m")]
    monkeypatch.setattr(usage, "_unwritten", usage.deque(waiting))
    with django_assert_max_num_queries(9) as made:  # The rest start two monthly totals.
        usage.flush()
    assert sum("activities_modelcall" in query["sql"] for query in made.captured_queries) == 1
    rows = ModelCall.objects.filter(model="m").order_by("id").values_list("purpose", "input_tokens", "waits", "ok")
    assert list(rows) == [("classify", 9, 2, True), ("feedback", None, 0, False)]
