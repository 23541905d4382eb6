import re
from pathlib import Path

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from activities.format import UnreadableFile, decode, definitions, read_activity, read_file
from activities.format.building import spellings
from activities.tests.test_format_problems import CLEAN, in_step, swap

REFERENCE = (Path(__file__).parents[2] / "docs/format.md").read_text(encoding="utf-8")
# Every fenced block, so that an example cannot escape by its label.
EXAMPLES = re.findall(r"```.*?\n(.*?)```", REFERENCE, re.DOTALL)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(words=st.text("abA éñü“”’—…€°×½", max_size=30))
def test_western_text_is_read_however_it_was_saved(encoding, words):
    text = f"title: Muñoz {words}\r\n"
    assert decode(text.encode(encoding)) == text


@given(st.text("ab A│┌░✓πΔ²→🐸日я", max_size=40))
def test_symbols_do_not_turn_utf_8_into_another_encoding(text):
    assert decode(text.encode()) == text


def test_the_legacy_encoding_can_be_set_or_named(monkeypatch):
    data = "title: Привет".encode("cp1251")
    assert decode(data, "windows-1251") == "title: Привет"
    monkeypatch.setenv("LEGACY_ENCODING", "cp1251")
    assert decode(data) == "title: Привет"


def test_bytes_that_are_not_text_are_refused():
    with pytest.raises(UnreadableFile, match="not text"):
        decode(b"\x89PNG\x81\x8d\x00")


def test_the_command_reports_every_file_and_fails_on_an_error(tmp_path, capsys):
    faulty, missing = tmp_path / "faulty.yaml", tmp_path / "missing.yaml"
    faulty.write_text(swap("title: Frog", "titel: Frog"))
    with pytest.raises(SystemExit, match="1"):
        call_command("validate_activity", missing, tmp_path, faulty)
    lines = capsys.readouterr().out.splitlines()
    assert [line.partition(": error: ")[0] for line in lines] == [f"{missing}:1:1", f"{tmp_path}:1:1", f"{faulty}:6:9"]


def test_the_command_passes_with_warnings_and_knows_the_configured_models(tmp_path, capsys, settings):
    settings.MODELS = {"MODEL_2": {}}
    file = tmp_path / "pond.yaml"
    file.write_text("feedback_model: MODEL_1\n" + in_step("feedback_model: MODEL_2", "classifier_model: MODEL_3"))
    call_command("validate_activity", file)
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith(f"{file}:11:27: warning: The model 'MODEL_3'")


def test_a_windows_file_gives_the_same_activity(tmp_path):
    source = CLEAN.replace("[Goodbye]", "\n          - |\n            Adiós,\n            “amigo”")
    (file := tmp_path / "pond.yaml").write_text(source, encoding="cp1252", newline="\r\n")
    assert read_file(file).activity.model_dump() == read_activity(source).activity.model_dump()


def test_real_activities_have_no_errors(real_activities):
    errors = {file.name: read_file(file).errors for file in real_activities.glob("*.yaml")}
    assert errors and not any(errors.values()), errors


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda _: "example")
def test_the_reference_has_clean_examples(example):
    assert read_activity(example, ["MODEL_1"]).problems == []


@pytest.mark.parametrize("part", definitions.Part.__subclasses__())
def test_every_field_has_help_and_is_in_the_reference(part):
    assert all(field.description for field in part.model_fields.values())
    assert [key for key in spellings(part) if f"`{key}`" not in REFERENCE] == []
