import json

import pytest
from django.core.management import CommandError, call_command

from codeexec import sandbox
from opencompletion.management.commands import doctor

pytestmark = pytest.mark.skipif("sandbox.problem()", reason="this machine has no sandbox")


def test_json_has_the_result_and_its_files(tmp_path, capsys):
    (tmp_path / "a.sh").write_bytes("echo é\r\nprintf hi > a.txt\r\nexit 3\r\n".encode("utf-16"))
    call_command("run_code", tmp_path / "a.sh", "--json")
    result = json.loads(capsys.readouterr().out)
    assert [result[key] for key in ("status", "stdout", "stderr", "exit_code")] == ["completed", "é\n", "", 3]
    assert result["artifacts"] == [
        {"filename": "a.txt", "mime_type": "text/plain", "size": 2, "content_base64": "aGk="}
    ]


def test_without_json_it_ends_as_the_program_did(tmp_path, capsys):
    (tmp_path / "a").write_text("print(1); exit(4)")
    with pytest.raises(SystemExit, match="4"):
        call_command("run_code", tmp_path / "a")
    assert capsys.readouterr().out == "1\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("b.py", "No such file"),
        ("a.py --ttl soon", "--ttl"),
        ("a.py --ttl 0", "time limit"),
        ("a.py --language x", "“x”"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, arguments, cause):
    (tmp_path / "a.py").write_text("")
    name, *flags = arguments.split()
    with pytest.raises(CommandError, match=cause):
        call_command("run_code", tmp_path / name, *flags)


def test_doctor_notices_a_wrong_result_and_a_lone_key(monkeypatch, settings):
    monkeypatch.setattr("codeexec.running.languages", lambda: ["python"])
    assert [verdict for _, verdict, _ in doctor.programs()] == ["ok", "note"]
    monkeypatch.setattr("codeexec.local.START", ("false",))
    settings.UNSANDBOX_PUBLIC_KEY = "unsb-pk-test"
    assert [verdict for _, verdict, _ in doctor.programs()] == ["FAULT", "FAULT"]
    assert sandbox.problem() is None
