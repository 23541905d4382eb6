"""Where the sandbox cannot be used, it says why and runs nothing."""

import pytest

from codeexec import sandbox


@pytest.fixture(autouse=True)
def _ask_afresh():
    sandbox.problem.cache_clear()
    yield
    sandbox.problem.cache_clear()


def test_there_is_no_problem_here():
    assert sandbox.problem() is None


def test_macos(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    assert "needs Linux" in sandbox.problem()


def test_nothing_runs_without_bubblewrap(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(sandbox.SandboxUnavailable, match="apt install bubblewrap"):
        sandbox.run(["/bin/touch", str(tmp_path / "ran")])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("bwrap: setting up uid map: Permission denied", "AppArmor"),
        ("bwrap: Creating new namespace failed: Operation not permitted", "Docker"),
        ("bwrap: Unknown option --disable-userns", "0.8 or later"),
        ("bwrap: execvp choom: No such file or directory", "util-linux"),
        ("ModuleNotFoundError: No module named numpy", "readable by every user"),
    ],
)
def test_a_failed_trial_is_quoted_with_its_fix(monkeypatch, tmp_path, said, fix):
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho '{said}' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert said in sandbox.problem()
    assert fix in sandbox.problem()
