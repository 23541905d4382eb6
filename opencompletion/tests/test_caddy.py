"""The site behind real Caddy, run from deploy/Caddyfile with a certificate that nothing else trusts."""

import json
import os
import re
import shutil
import ssl
import subprocess
import time
import uuid
from contextlib import suppress

import pytest
import requests
from django.conf import settings
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from opencompletion.addresses import Address
from opencompletion.launch import launched
from opencompletion.tests.stack import PASSWORD

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")]

ON_LOOPBACK_ALONE = """{
    admin off
    default_bind 127.0.0.1
    auto_https disable_redirects
    local_certs
    skip_install_trust
}
"""


class Visitor(requests.Session):
    def __init__(self, root):
        super().__init__()
        self.trust_env, self.verify = False, str(root)

    def submit(self, url, **fields):
        page = self.get(url)
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        return self.post(page.url, fields, headers={"Origin": re.match(r"https://[^/]+", page.url)[0]})

    def open_socket(self, room, origin):
        return connect(
            room.replace("https", "wss", 1).replace("/rooms/", "/ws/rooms/"),
            ssl=ssl.create_default_context(cafile=self.verify),
            origin=origin,
            additional_headers={"Cookie": f"sessionid={self.cookies['sessionid']}"},
            proxy=None,
        )


@pytest.fixture(scope="module")
def public():
    return f"https://localhost:{Address.claim('127.0.0.1', 0).port}"


@pytest.fixture(scope="module")
def site(site_model, public):
    with launched(site_model.env | {"OPENCOMPLETION_HTTPS_URL": public}) as site:
        yield site
        assert "Traceback" not in site.output(), site.output()


@pytest.fixture(scope="module")
def root(site, public, tmp_path_factory):
    """Starts Caddy, and gives its root certificate."""
    home = tmp_path_factory.mktemp("caddy")
    (home / "Caddyfile").write_text(ON_LOOPBACK_ALONE + (settings.BASE_DIR / "deploy/Caddyfile").read_text())
    env = {"PATH": os.environ["PATH"], **dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(home))}
    env |= {"OPENCOMPLETION_HTTPS_URL": public, "OPENCOMPLETION_UPSTREAMS": site.url.removeprefix("http://")}
    root = home / "caddy/pki/authorities/local/root.crt"
    with subprocess.Popen(["caddy", "run"], cwd=home, env=env) as caddy:
        try:
            for _ in range(300):
                with suppress(OSError):
                    Visitor(root).get(f"{public}/healthz")
                    break
                time.sleep(0.1)
            yield root
        finally:
            caddy.kill()


def test_plain_http_serves_only_the_health_check(site, public, root):
    assert site.is_healthy()
    assert Visitor(root).get(f"{site.url}/admin/", allow_redirects=False).headers["Location"] == f"{public}/admin/"


def test_a_teacher_signs_in_and_a_student_answers(site, public, root):
    setup = public + re.search(r"/setup/\S+", site.output())[0]
    Visitor(root).submit(setup, name="Head", username="head", password1=PASSWORD, password2=PASSWORD)
    teacher, student = Visitor(root), Visitor(root)
    home = teacher.submit(f"{public}/admin/", username="head", password=PASSWORD)
    assert home.url == f"{public}/admin/"
    assert "max-age=31536000" in home.headers["Strict-Transport-Security"]
    assert {cookie.secure for cookie in teacher.cookies} == {True}
    link = public + site.manage("assign_activity", "averages-quiz").strip()
    assert link in teacher.get(link.replace("/join/", "/admin/assignment/")).text

    room = student.submit(link, name="Ada").url
    for elsewhere in ("https://localhost", public.replace("https", "http")):
        with pytest.raises(InvalidStatus, match="403"):
            student.open_socket(room, elsewhere)
    with student.open_socket(room, public) as socket:
        socket.send(json.dumps({"type": "sync", "after": 0}))
        while not (run := json.loads(socket.recv(60)).get("run")):
            pass
        answer = {"key": str(uuid.uuid4()), "text": "Ten each", "run": run["id"], "seen": run["revision"]}
        socket.send(json.dumps({"type": "answer", **answer}))
        while "Why is £10 misleading" not in str(json.loads(socket.recv(60))):
            pass
