import os
import time
from pathlib import Path

import pytest

from opencompletion.supervisor import Supervisor


@pytest.fixture
def supervisor():
    supervisor = Supervisor(dict(os.environ))
    yield supervisor
    supervisor.stop()


def kill(child):
    child.process.kill()
    child.process.wait()


def test_a_child_is_restarted_though_the_log_cannot_be_written(supervisor, monkeypatch):
    child = supervisor.start("It", ["sleep", "60"])
    kill(child)
    with Path(os.devnull).open() as unwritable, monkeypatch.context() as patch:
        patch.setattr("sys.stderr", unwritable)
        supervisor.revive()
    assert child.process.poll() is None


def test_a_child_that_cannot_be_started_is_tried_again(supervisor, capsys):
    child = supervisor.start("It", ["sleep", "60"])
    kill(child)
    child.command[0] = "/no/such/program"
    supervisor.revive()
    assert "It could not be started" in capsys.readouterr().err
    child.command[0] = "sleep"
    supervisor.revive()
    time.sleep(child.pause)
    supervisor.revive()
    assert child.process.poll() is None
