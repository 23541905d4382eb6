"""Reading a job's last reply."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeexec.programs import MAX_ARTIFACTS, Artifact, Unavailable
from codeexec.unsandbox import replies


def read(**fields):
    return replies.result({"status": "completed", **fields}, 5)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"stdout": None}, ("completed", 0, 0)),
        ({"exit_code": 2, "success": False, "execution_time_ms": 1500}, ("completed", 2, 1.5)),
        ({"success": False, "stderr": "oops", "total_time_ms": 20}, ("failed", None, 0.02)),
        ({"status": "failed", "exit_code": 137}, ("failed", 137, 0)),
        ({"status": "timeout"}, ("timeout", None, 0)),
        ({"status": "cancelled"}, ("cancelled", None, 0)),
    ],
)
def test_every_field_is_optional(fields, expected):
    result = read(**fields)
    assert (result.status, result.exit_code, result.seconds) == expected


@pytest.mark.parametrize(
    "fields", [{"status": "failed"}, {"status": None}, {"error": "no container"}, {"result": {"stdout": "1"}}]
)
def test_no_sign_of_a_run_is_an_outage(fields):
    with pytest.raises(Unavailable):
        read(**fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"artifacts": [{"filename": "a.txt", "mime_type": "text/plain", "content_base64": "aG\nk=", "size": 99}]},
        {"artifacts": [{"name": "../../a.txt", "type": "text/plain", "data": "aGk="}]},
        {"artifacts": [{"name": "C:\\a\0.txt", "content": "aGk="}]},
        {"artifacts": [], "artifact": {"type": "base64", "data": "aGk=", "filename": "a.txt"}},
    ],
)
def test_each_shape_of_artifact(fields):
    result = read(**fields)
    assert (result.artifacts, result.error) == ([Artifact("a.txt", b"hi")], "")


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"artifact": {"type": "error", "error": "too large"}}, 0),
        ({"artifacts": [{"data": "not base64!"}, {"data": "aGk="}]}, 1),
        ({"artifacts": [{"data": "aGk="}] * 1000}, MAX_ARTIFACTS),
        ({"artifacts": [{"data": "AAAA" * 3_000_000}] * 2}, 1),
    ],
)
def test_artifacts_left_out_are_mentioned(fields, kept):
    result = read(**fields)
    assert (result.status, len(result.artifacts)) == ("completed", kept) and "left out" in result.error


def test_output_is_bounded():
    result = read(stdout="é" * replies.MAX_OUTPUT, stderr="more")
    assert (result.status, len(result.stdout.encode()), result.stderr) == ("failed", replies.MAX_OUTPUT, "")


NAMES = "stdout stderr exit_code success error total_time_ms artifacts artifact filename data content_base64"
KEYS = st.sampled_from(NAMES.split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["\ud800", "aGk="]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(KEYS, VALUES))
def test_any_reply_gives_storable_text_or_an_outage(fields):
    with suppress(Unavailable):
        result = read(**fields)
        text = result.stdout + result.stderr + result.error + "".join(each.name for each in result.artifacts)
        assert text.encode().decode() == text and result.seconds >= 0
