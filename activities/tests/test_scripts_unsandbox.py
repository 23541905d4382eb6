"""Scripts see students' answers, so keys alone do not send them to Unsandbox."""

import pytest

from activities import scripts
from activities.engine import TurnFailed
from bench.mock_unsandbox import SERVER_ERROR
from codeexec.unsandbox.tests import conftest

service = conftest.service


@pytest.mark.parametrize("chosen", [False, True])
def test_a_script_is_sent_only_if_an_administrator_chose_that(service, settings, chosen):
    assert not settings.UNSANDBOX_SCRIPTS
    settings.UNSANDBOX_SCRIPTS = chosen
    outcome = scripts.run_script("print('hello'); metadata['said'] = user_input", {"n": 1}, "naïve")
    assert (outcome.metadata, outcome.printed) == ({"n": 1, "said": "naïve"}, "hello\n")
    assert [call.body["network_mode"] for call in service.calls("POST")] == ["zerotrust"] * chosen


def test_a_fault_in_the_script_is_told_from_an_outage(service, settings):
    settings.UNSANDBOX_SCRIPTS = True
    with pytest.raises(TurnFailed) as fault:
        scripts.run_script("\n1 / 0", {}, "")
    assert "line 2: ZeroDivisionError" in fault.value.detail
    service.script("POST", SERVER_ERROR)
    with pytest.raises(TurnFailed) as outage:
        scripts.run_script("", {}, "")
    assert "cannot do just now" in outage.value.notice and "502" in outage.value.detail


def test_scripts_on_unsandbox_need_no_local_sandbox(service, settings, monkeypatch):
    monkeypatch.setattr("codeexec.sandbox.problem", lambda: "Install it.")
    assert scripts.problem() == "Install it."
    settings.UNSANDBOX_SCRIPTS = True
    assert scripts.problem() is None
