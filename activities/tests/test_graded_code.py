import json
import threading

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from activities import drafts, publishing
from activities.format.definitions import Code
from activities.grading import code
from activities.grading.code_text import first_difference, program_in
from activities.models import Activity
from activities.programs import TestsCannotRun as CannotRun
from activities.tests.playing import ask, source_of
from activities.tests.test_editor_form import LESSON, Form
from activities.tests.test_play import lines
from activities.versions import why_unavailable
from bench.mock_unsandbox import MockUnsandbox
from codeexec import running
from codeexec.programs import Result, Unavailable

needs_sandbox = pytest.mark.skipif(bool(running.problem()), reason="needs a back end")
BUCKETS = ["correct", "partial_understanding", "incorrect"]
DOUBLE = {
    "language": "python",
    "tests": [
        {"name": "Secret name", "stdin": "7001", "stdout": "14002", "hidden": True},
        {"name": "Two", "stdin": "2", "stdout": "4"},
        {"name": "Five", "stdin": "5", "stdout": "10"},
        {"name": "Six", "stdin": "6", "stdout": "12"},
    ],
}
SAMPLE = settings.FIXTURES_DIR / "python-loops.yaml"


def lesson(**changes):
    return source_of(ask({name: {} for name in BUCKETS}, code=DOUBLE | changes))


@pytest.mark.parametrize(
    ("expected", "printed", "line"),
    [
        ("a\nb\n", "a \r\nb\t\r\n\r\n", None),
        ("", "\n", None),
        ("é", "e\u0301", None),
        ("a", " a", 1),
        ("a", "A", 1),
        ("a\nb", "a\n\nb", 2),
        ("a\nb", "a", 2),
        ("a", "a\nb", 2),
    ],
)
def test_output_is_compared_fairly(expected, printed, line):
    assert first_difference(expected, printed) == line


@pytest.mark.parametrize(
    ("answer", "program"),
    [
        ("  a\r\nb", "  a\nb\n"),
        ("```python\nif a:\n  b\n```", "if a:\n  b\n"),
        ("Here's mine:\n~~~\na\n~~~\nThanks", "a\n"),
        ("  ```\n  a\n   b\n  ```", "a\n b\n"),
        ("```c\na", "a\n"),
        ("````\n```\n````", "```\n"),
        ('print("""\n```\na\n```\n""")', 'print("""\n```\na\n```\n""")\n'),
    ],
)
def test_a_program_is_taken_out_of_its_fence(answer, program):
    assert program_in(answer) == program


@needs_sandbox
@pytest.mark.parametrize(
    ("program", "buckets", "bucket", "passed"),
    [
        ("print(int(input()) * 2, end='  \\r\\n')", BUCKETS, "correct", 4),
        ("print(4)", BUCKETS, "partial_understanding", 1),
        ("print(4)", ["correct", "incorrect"], "incorrect", 1),
        ("print(int(input()) * 2); 1 / 0", BUCKETS, "incorrect", 0),
    ],
)
def test_the_tests_decide(program, buckets, bucket, passed):
    decided, reports = code.run_tests(Code(**DOUBLE), buckets, program)
    assert (decided, sum(report["passed"] for report in reports)) == (bucket, passed)


@needs_sandbox
@pytest.mark.parametrize(("language", "program"), [("python", "if True\n  pass"), ("c", "int main( {")])
def test_a_program_that_does_not_compile_is_tried_once(language, program):
    if language not in running.languages():
        pytest.skip(f"{language} is not installed")
    bucket, reports = code.run_tests(Code(**DOUBLE | {"language": language}), BUCKETS, program)
    assert (bucket, [report.get("ran") for report in reports]) == ("incorrect", [True, False, False, None])


@pytest.mark.parametrize(
    ("ends_on", "buckets", "bucket", "runs"),
    [
        ("", BUCKETS, "incorrect", 3),
        ("", ["correct", "incorrect"], "incorrect", 1),
        ("5", BUCKETS, "partial_understanding", 2),
    ],
)
def test_a_timeout_stops_testing_once_the_bucket_is_known(monkeypatch, ends_on, buckets, bucket, runs):
    sent = []

    def execute(program):
        sent.append(program)
        return Result("completed", "10", exit_code=0) if program.stdin == ends_on else Result("timeout")

    monkeypatch.setattr(running, "execute", execute)
    assert (code.run_tests(Code(**DOUBLE), buckets, "loop")[0], len(sent)) == (bucket, runs)


def test_expected_output_is_never_sent_and_a_hidden_test_never_reported(monkeypatch):
    sent = []
    monkeypatch.setattr(running, "execute", lambda one: sent.append(one) or Result("failed", one.stdin, one.stdin))
    reports = code.run_tests(Code(**DOUBLE), BUCKETS, "echo")[1]
    assert "7001" in repr(sent) and "14002" not in repr(sent)
    assert reports[-1] == {"hidden": True, "passed": False}


def test_a_full_queue_holds_no_more_threads(monkeypatch):
    monkeypatch.setattr(code, "_queue", threading.Semaphore(0))
    with pytest.raises(CannotRun, match="in the queue"):
        code.run_tests(Code(**DOUBLE), BUCKETS, "print(4)")


@needs_sandbox
def test_the_sample_is_played_in_the_terminal_with_no_model():
    doubling = "t, c, d = int(input()), 1, 0\n\nwhile c {} t:\n    c *= 2\n    d += 1\nprint(d)"
    typed = ['print("6\\n")', "print(sum(range(int(input()) + 1)))"]
    typed += [f"```python\n{doubling.format(sign)}\n```" for sign in ("<=", "<")]
    played = lines(SAMPLE, "\n".join(typed), "--no-model")
    assert [line["bucket"] for line in played] == [None, *["partial_understanding", "correct"] * 2]
    assert "1 of 3 tests passed" in played[1]["shown"][0] and played[-1]["step"] is None
    assert "66795" not in json.dumps(played)


@needs_sandbox
@pytest.mark.parametrize("language", ["klingon", "haskell"])
def test_a_language_that_cannot_be_graded_is_refused_with_its_line(db, tmp_path, language):
    source = lesson(language=language)
    (file := tmp_path / "a.yaml").write_text(source)
    line = source[: source.index(language)].count("\n") + 1
    with pytest.raises(CommandError, match=rf"a.yaml:{line}:\d+: error: .*cannot be graded.*python"):
        call_command("import_activity", file)
    with pytest.raises(publishing.InvalidActivity):
        publishing.publish(source)
    assert publishing.publish(lesson(language="Py")).has_programs


def test_with_no_back_end_the_sample_loads_and_is_unavailable(db, monkeypatch, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(running, "problem", lambda: "Install it.")
    publishing.load_samples()
    assert why_unavailable(Activity.objects.get(slug="python-loops")) == "Install it."
    assert why_unavailable(Activity.objects.get(slug="averages-quiz")) is None


def test_an_outage_does_not_refuse_publishing(db, monkeypatch):
    def down():
        raise Unavailable("Down.")

    monkeypatch.setattr(running, "languages", down)
    assert publishing.publish(lesson()).number == 1


@needs_sandbox
def test_a_program_step_is_built_in_the_form_and_tried(client, teacher):
    form = Form(client, teacher, LESSON)
    form.change("add.program")
    for name, value in [
        ("code.starter", "  # here\nn = 1"),
        ("test.add", ""),
        ("test.2.stdin", "007"),
        ("test.2.stdout", "14"),
        ("test.2.hidden", "on"),
        ("test.1.remove", ""),
    ]:
        assert "refused" not in form.change(name, value, (0, 1))
    made = form.steps["s:program"].code
    assert made.starter == "  # here\nn = 1\n" and not drafts.read(form.source).problems
    assert [(test.stdin, test.stdout, test.hidden) for test in made.tests] == [("4", "8", False), ("007", "14", True)]

    def post(path, **sent):
        return client.post(f"/admin/activity/{form.activity.slug}/edit/try/{path}/", sent, "application/json").json()

    begun = post("start", step="s:program")
    assert begun["prompt"]["code"]["starter"] == made.starter
    html = post("answer", run=begun["run"], text="print(8)", model=False)["html"]
    assert "1 of 2 tests passed" in html and "by the tests" in html


@needs_sandbox
def test_unsandbox_grades_alike_and_its_outage_is_no_wrong_answer(settings):
    with MockUnsandbox() as service:
        for name, value in service.env.items():
            setattr(settings, name, value)
        assert code.run_tests(Code(**DOUBLE), BUCKETS, "print(2 * int(input()))")[0] == "correct"
        assert code.run_tests(Code(**DOUBLE), BUCKETS, "print(4)")[0] == "partial_understanding"
        assert len(service.calls("POST")) == 8 and "14002" not in repr([call.body for call in service.calls("POST")])
        assert not code.run_tests(Code(**DOUBLE), BUCKETS, "if True\n  pass")[1][1]["ran"]
        assert "cannot be graded" in publishing.read(lesson(language="cobol")).errors[0].message
        settings.UNSANDBOX_SECRET_KEY = "unsb-sk-revoked"
        with pytest.raises(CannotRun):
            code.run_tests(Code(**DOUBLE), BUCKETS, "print(4)")
