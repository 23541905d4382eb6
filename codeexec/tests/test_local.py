"""Programs on the local back end. A language that is not installed is skipped."""

import os
from dataclasses import replace

import pytest

from codeexec import local, running
from codeexec.limits import MB
from codeexec.local import toolchains
from codeexec.programs import MAX_ARTIFACTS, Program, Unavailable, UnknownLanguage


def run(language, code, cancelled=lambda: False, **fields):
    if not toolchains.find(language):
        pytest.skip(f"{language} is not installed")
    return running.execute(Program(language, code, **fields), cancelled)


def made(code):
    result = run("python", code, artifacts=True)
    assert result.exit_code == 0, result
    return {artifact.name: artifact.data for artifact in result.artifacts}, result.error


@pytest.mark.parametrize("language", toolchains.RECIPES)
def test_each_language_runs_and_reports_a_mistake(language):
    good = run(language, toolchains.RECIPES[language].sample, artifacts=True)
    assert (good.status, good.stdout, good.stderr, good.exit_code, good.artifacts) == ("completed", "42\n", "", 0, [])
    bad = run(language, ") (")
    assert bad.status == "completed" and bad.exit_code and "main." in bad.stderr
    assert ("did not compile" in bad.error) == bool(toolchains.RECIPES[language].compile)


def test_a_broken_compiler_is_not_the_programs_fault(monkeypatch):
    broken = toolchains.Recipe((), ("./main",), "", compile=("sh", "-c", "echo no linker >&2; false"))
    monkeypatch.setattr(toolchains, "find", lambda _: toolchains.Toolchain(broken, None, {}))
    with pytest.raises(Unavailable, match="no linker"):
        run("c", "int main() {}")


def test_input_and_variables_arrive_unchanged():
    value = "it's $(date)\n`é` \\"
    code = "import os, sys; print(sys.stdin.read(), os.environ['A'], end='\\0'); exit(3)"
    result = run("python", code, stdin="\none\n", env={"A": value, "PATH": ""})
    assert (result.stdout, result.exit_code) == (f"\none\n {value}␀", 3)


def test_a_traceback_shows_only_the_programs_lines():
    lines = run("python", "if __name__ == '__main__':\n    1 / 0").stderr.splitlines()
    assert [line for line in lines if "File" in line] == ['  File "/sandbox-scratch/main.py", line 2, in <module>']


def test_variables_reach_only_the_program():
    result = run("bash", "true", env={"LD_PRELOAD": "/missing.so"})
    assert result.stderr.count("/missing.so") == 1


def test_cancelling():
    answers = iter([False, False, False])
    assert run("python", "while True: pass", lambda: next(answers, True)).status == "cancelled"


@pytest.mark.parametrize(
    ("language", "code"),
    [("python", "print('a')\nwhile True: pass"), ("c", '#include <stdio.h>\nint main() { puts("a"); for (;;); }')],
)
def test_an_endless_loop_is_stopped_and_its_output_kept(language, code):
    result = run(language, code, ttl=2)
    assert (result.status, result.stdout) == ("timeout", "a\n")
    assert "after 2 s" in result.error


GROW_IN_A_THREAD = """
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
char *volatile kept;
void *grow(void *_) { usleep(100000); kept = malloc(200 << 20); memset(kept, 1, 200 << 20); pause(); }
int main() { pthread_t thread; pthread_create(&thread, 0, grow, 0); pthread_exit(0); }
"""


@pytest.mark.parametrize(
    ("language", "code", "message"),
    [
        ("python", "import os\nwhile True: os.fork()", "too many processes"),
        ("bash", "f() { f | f & }; f", "too many processes"),
        ("c", "#include <unistd.h>\nint main() { for (;;) fork(); }", "too many processes"),
        ("python", "x = bytearray(10**11)", "MB of memory"),
        ("python", "x = []\nwhile True: x.append('a' * 10**6)", "MB of memory"),
        ("c", GROW_IN_A_THREAD, "MB of memory"),
        ("javascript", "const a = []; for (;;) a.push(new Array(1e6).fill(1))", "MB of memory"),
        ("bash", "yes > full", "disk space"),
        ("bash", "for ((n = 0; ; n++)); do yes | head -c 9M > $n; done 2>&-", "disk space"),
        ("python", "while True: print('x' * 999)", "printed more than 1 MB"),
    ],
)
def test_each_limit_ends_in_a_plain_message(monkeypatch, language, code, message):
    if "memory" in message:
        monkeypatch.setattr(local, "LIMITS", replace(local.LIMITS, memory=160 * MB))
    result = run(language, code, ttl=30)
    assert result.status == "failed", result
    assert message in result.error


def test_a_program_cannot_leave_its_low_priority():
    result = run("python", "import os; print(os.nice(0)); os.setsid()")
    assert int(result.stdout) == min(os.nice(0) + 10, 19)
    assert "PermissionError" in result.stderr


def test_files_left_behind_are_artifacts():
    code = "import os; os.mkdir('out'); open('out/a.txt', 'w').write('a'); open(b'/tmp/\\xff', 'w'); open('.b', 'w')"
    assert made(code) == ({"out/a.txt": b"a", "\ufffd": b""}, "")
    assert run("python", code).artifacts == []


def test_links_and_pipes_are_not_artifacts(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    code = f"import os; os.symlink('{tmp_path}/secret', 'a'); os.symlink('{tmp_path}', 'b'); os.mkfifo('c')"
    assert made(code) == ({}, "")


def test_artifacts_are_bounded_and_say_so():
    files, note = made("for n in range(500): open(str(n), 'w')")
    assert len(files) == MAX_ARTIFACTS and "left out" in note
    files, note = made("for name in 'ab': open(name, 'w').truncate(10 * 2**20)")
    assert list(files) == ["a"] and "left out" in note


def test_each_figure_shown_is_a_picture():
    files, _ = made("import matplotlib.pyplot as p\np.plot([1, 2]); p.show(); p.bar([1], [2]); p.show(); p.show()")
    assert list(files) == ["figure-1.png", "figure-2.png"]
    assert all(data.startswith(b"\x89PNG") for data in files.values())


def test_the_network_is_refused():
    with pytest.raises(Unavailable, match="cannot use the network"):
        run("python", "print(1)", network=True)


def test_an_unknown_language_lists_the_known():
    with pytest.raises(UnknownLanguage, match=r"“cobol”.*python, bash"):
        running.execute(Program("cobol", ""))


def test_a_toolchain_shows_neither_its_prefix_nor_the_sites_folders(tmp_path_factory, settings, monkeypatch):
    prefix = tmp_path_factory.mktemp("opt")
    for name in ("bin/tool", "lib/library", "lib/site/.env", "lib/data/key", "etc/key"):
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).write_text(f"#!/bin/sh\ncd {prefix} && find . -type f | sort")
        (prefix / name).chmod(0o755)
    settings.BASE_DIR, settings.DATA_DIR = prefix / "lib/site", prefix / "lib/data"
    monkeypatch.setitem(toolchains.RECIPES, "tool", toolchains.Recipe(("echo", f"{prefix}/bin/tool"), ("{tool}",), ""))
    assert running.execute(Program("tool", "")).stdout.split() == ["./bin/tool", "./lib/library"]
