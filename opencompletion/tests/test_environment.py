import pytest
from django.core.exceptions import ImproperlyConfigured

from opencompletion.environment import Environment
from opencompletion.launch import started


@pytest.mark.parametrize("text", ["soon", "2 minutes", "nan", "inf", "-1", "1,5"])
@pytest.mark.parametrize("kind", ["int", "float"])
def test_what_is_not_a_number_is_refused_by_name(monkeypatch, kind, text):
    monkeypatch.setenv("MODEL_TIMEOUT", text)
    with pytest.raises(ImproperlyConfigured, match="MODEL_TIMEOUT"):
        getattr(Environment(), kind)("MODEL_TIMEOUT", 120)


@pytest.mark.parametrize(("text", "number"), [(" ", 120), ("1e3", 1000), (" 0.5 ", 0.5)])
def test_numbers_are_read_as_written(monkeypatch, text, number):
    monkeypatch.setenv("MODEL_TIMEOUT", text)
    assert Environment().float("MODEL_TIMEOUT", 120) == number


def test_a_command_names_the_setting_without_a_traceback():
    with started(["doctor"], {"MODEL_CALIBRATION_1": "high"}) as command:
        assert command.process.wait(60) == 1
        assert command.output() == "A setting is wrong: MODEL_CALIBRATION_1 must be a number, 0 or more, not “high”.\n"
