import signal
import socket
import time

import psutil
import pytest
import requests
from redis import Redis

from bench.mock_model import MockModel
from opencompletion.launch import LaunchFailed, launched


@pytest.fixture(scope="module")
def model():
    with MockModel() as model:
        yield model


@pytest.fixture(scope="module")
def site(model, site_database):
    with launched({**model.env, **site_database}) as site:
        yield site


def family(site):
    return psutil.Process(site.process.pid).children(recursive=True)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_printed_link_leads_to_the_first_administrator(site):
    link = next(word for word in site.output().split() if word.startswith(f"{site.url}/"))
    assert 'type="password"' in requests.get(link).text


def test_only_the_web_server_has_a_port_and_that_on_loopback(site):
    ports = [c.laddr for child in family(site) for c in child.net_connections("tcp") if c.status == "LISTEN"]
    assert [f"http://{ip}:{port}" for ip, port in ports] == [site.url]
    assert site.url.startswith("http://127.0.0.1:")
    assert requests.get(site.url, headers={"Host": "elsewhere.example"}).status_code == 400


def test_a_second_serve_on_the_same_data_is_refused(site):
    with pytest.raises(LaunchFailed, match=rf"exited with 1:\n.*already running.*process {site.process.pid}"):
        site.manage("serve", "--port", "0")
    assert site.is_healthy()


def test_a_port_in_use_is_named(site, tmp_path, monkeypatch):
    monkeypatch.setitem(site.env, "OPENCOMPLETION_DATA_DIR", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(LaunchFailed, match=f"exited with 1:\n.*Port {port} is in use"):
            site.manage("serve", "--port", port)


def test_doctor_has_a_line_for_each_part(site):
    try:
        output = site.manage("doctor")
    except LaunchFailed as failure:  # This machine may have no sandbox.
        output = str(failure).partition("\n")[2]
    verdicts = dict(line.split()[:2] for line in output.splitlines())
    assert list(verdicts) == ["Database", "Redis", "Workers", "MODEL_1", "Sandbox", "Unsandbox", "Email"]
    assert "FAULT" not in [verdict for part, verdict in verdicts.items() if part != "Sandbox"]


def test_doctor_fails_with_a_fix_when_the_site_is_not_running(site, tmp_path, monkeypatch):
    monkeypatch.setitem(site.env, "OPENCOMPLETION_DATA_DIR", str(tmp_path))
    with pytest.raises(LaunchFailed, match=r"(?s)exited with 1:.*Redis +FAULT[^\n]*make run"):
        site.manage("doctor")


def test_children_that_die_are_restarted(site):
    children = [child for child in psutil.Process(site.process.pid).children() if child.cmdline()[0] != "/bin/sh"]
    assert len(children) == 3
    for child in children:
        child.kill()
    eventually(lambda: site.output().count("restarting") >= 3 and site.is_healthy())


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_no_process_outlives_serve(model, number, status):
    with launched(model.env) as site:
        children = family(site)
        site.process.send_signal(number)
        assert site.process.wait(30) == status
        eventually(lambda: not any(map(is_alive, children)))
        assert "Traceback" not in site.output()


def test_without_redis_server_a_stand_in_serves_every_command(model, tmp_path):
    with launched({**model.env, "PATH": str(tmp_path)}) as site:
        assert "fakeredis" in site.output()
        ask = "from django.conf import settings; print(settings.REDIS_URL)"
        url = site.manage("shell", "-v0", "-c", ask).strip()
        Redis.from_url(url).set("long", b"\r\n" * 50_000)
        assert Redis.from_url(url).get("long") == b"\r\n" * 50_000


def test_the_developers_own_settings_are_ignored(model, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("TIME_ZONE=Nowhere/Atall\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/theirs.sqlite3")
    monkeypatch.setenv("REDIS_URL", f"unix://{tmp_path}/theirs.sock")
    with launched(model.env) as site:
        assert (site.data_dir / "db.sqlite3").stat().st_size > 0
    assert [path.name for path in tmp_path.iterdir()] == [".env"]
