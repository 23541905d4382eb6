import json
import os
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from activities.terminal import split_forced
from activities.tests.mock_endpoints import logged, outside_mock  # noqa: F401
from activities.tests.playing import ONWARD, ask, source_of
from codeexec import sandbox

MARKET = Path(__file__).parent / "activities/market.yaml"
QUIZ = ask({"correct": {}, "incorrect": {"content_blocks": ["No."]}}, choices={"Moon": "correct", "Sun": "incorrect"})


@pytest.fixture
def write(tmp_path):
    def write(*steps, **root):
        (file := tmp_path / "activity.yaml").write_text(source_of(*steps, **root))
        return file

    return write


def printed(file, typed, *flags):
    out = StringIO()
    call_command("play_activity", str(file), *flags, stdin=StringIO(typed), stdout=out, stderr=StringIO())
    return out.getvalue()


def lines(file, typed, *flags):
    return [json.loads(line) for line in printed(file, typed, "--json", *flags).splitlines()]


def test_a_line_for_the_start_and_for_each_answer(write):
    played = lines(write(QUIZ), "sun\r\n\n  \nperhaps Mars\n@nonsense x\n@correct\ntoo late", "--no-model")
    assert played[:2] == [
        {"step": "s:a", "attempts": 0, "bucket": None, "metadata": {}, "shown": ["Q?"]},
        {"step": "s:a", "attempts": 1, "bucket": "incorrect", "metadata": {}, "shown": ["No.", "Q?"]},
    ]
    rest = [(line["step"], line["attempts"], line["bucket"], len(line["shown"])) for line in played[2:]]
    assert rest == [("s:a", 1, None, 1), ("s:a", 1, None, 1), (None, 0, "correct", 0), (None, 0, None, 0)]


@pytest.mark.parametrize(
    ("line", "split"),
    [("@go north  now", ("go north", "now")), ("@go n", ("go", "n")), ("@@go", (None, "@go")), ("@", ("", ""))],
)
def test_forcing_a_bucket(line, split):
    assert split_forced(line, ["go", "go north"]) == split


def test_starting_elsewhere(write):
    file = write(QUIZ, ONWARD)
    assert lines(file, "", "--no-model", "--start", "s:b")[0]["step"] == "s:b"
    with pytest.raises(CommandError, match="such as s:b"):
        lines(file, "", "--no-model", "--start", "b")


def test_an_invalid_file_is_refused_with_its_errors(write):
    with pytest.raises(CommandError, match=r"activity.yaml:\d+:\d+: error"):
        lines(write({"question": "Q?"}), "", "--no-model")


def test_a_seed_makes_a_run_repeatable():
    runs = [lines(MARKET, "@named Ada\n" + "@eat\n" * 20, "--no-model", "--seed", seed) for seed in "112"]
    assert runs[0] == runs[1] != runs[2]


def test_a_seed_reaches_scripts(write):
    if problem := sandbox.problem():
        pytest.skip(problem)
    file = write(ask({"off_topic": {}}, pre_script="import random  # é\nmetadata['n'] = random.random()"))
    first, second = (lines(file, "@off_topic\n" * 2, "--no-model", "--seed", "1") for _ in range(2))
    assert first == second
    assert first[1]["metadata"] != first[2]["metadata"]


def test_the_terminal_shows_choices_attempts_and_the_end(write):
    text = printed(write(QUIZ | {"question": "Q\x1b[2J?"}), "Sun\nMoon\n", "--no-model")
    assert "  - Moon\n  - Sun" in text
    assert "Attempts left: 2" in text
    assert text.endswith("The end.\n\n")
    assert "\x1b[2J" not in text


def test_without_a_model_there_is_no_client_library_and_no_database(write, tmp_path):
    played = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            "-m",
            "opencompletion",
            "play_activity",
            write(QUIZ),
            "--json",
            "--no-model",
        ],
        input="\ufeffMoon\n".encode() + b"\xff\n",
        capture_output=True,
        env=os.environ | {"OPENCOMPLETION_DATA_DIR": str(tmp_path / "data")},
        check=True,
    )
    assert [json.loads(line)["bucket"] for line in played.stdout.splitlines()] == [None, "correct", None]
    assert b" openai" not in played.stderr
    assert not any(file.stat().st_size for file in tmp_path.glob("data/*.sqlite3"))


@pytest.mark.django_db
def test_a_model_sorts_answers_translates_and_assesses(write, outside_mock):  # noqa: F811
    step = ask({"correct": {"ai_feedback": {}}, "set_language": {}}, question="Why, {{username}}?")
    outside_mock.script("set_language", "correct", purpose="classify")
    outside_mock.script("Spanish", purpose="language")
    outside_mock.script("¿Por qué, STUDENT_NAME?", purpose="translate")
    outside_mock.script("Bien.", purpose="feedback")
    outside_mock.script("Sobresaliente.", purpose="rubric")
    played = lines(write(step), "en español\nporque sí\n", "--name", "Grace")
    assert [line["shown"] for line in played] == [["Why, Grace?"], ["¿Por qué, Grace?"], ["Bien.", "Sobresaliente."]]
    assert not [call for call in outside_mock.calls() if "Grace" in str(call)]
