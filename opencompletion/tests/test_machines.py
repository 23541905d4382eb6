"""Two web servers and two workers, started together on an empty database, with no folder in common."""

import asyncio
import json
import re
import shutil
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import psycopg
import pytest
import requests
from websockets.exceptions import ConnectionClosed

from bench.mock_model import MockModel
from bench.rooms.learner import Learner
from opencompletion.launch import started
from opencompletion.tests.stack import PASSWORD
from rooms.consumers import WITHDRAWN
from rooms.tests.conftest import VOLCANOES

WEB = ["web", "--port", "0"]
POOL = 3


@pytest.fixture(scope="module")
def school(site_database):
    if not site_database or not shutil.which("redis-server"):
        pytest.skip("needs redis-server, and PostgreSQL at DATABASE_URL")
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        command = ["redis-server", "--port", "0", "--unixsocket", f"{folder}/redis", "--save", "", "--dir", folder]
        stack.callback(stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL)).terminate)
        env = stack.enter_context(MockModel()).env | site_database
        env |= {"REDIS_URL": f"unix://{folder}/redis", "SECRET_KEY": "shared", "DATABASE_POOL_SIZE": str(POOL)}
        machines = [stack.enter_context(started(args, env)) for args in (WEB, WEB, ["work"], ["work"])]
        for web in machines[:2]:
            web.wait_until_healthy()
        database = stack.enter_context(psycopg.connect(env["DATABASE_URL"], autocommit=True))
        yield SimpleNamespace(webs=machines[:2], workers=machines[2:], machines=machines, env=env, sql=database.execute)
        for machine in machines:
            machine.process.kill()


def post(browser, url, **fields):
    response = browser.post(url, {"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields}, timeout=30)
    assert response.ok and response.history, response.text
    return response


@pytest.fixture(scope="module")
def head(school):
    """Follows the link that one web server printed, on the other."""
    link = school.webs[1].url + re.search(r"/setup/\S+", school.webs[0].output())[0]
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(link)
        post(browser, link, username="head", password1=PASSWORD, password2=PASSWORD)
        yield browser


def test_one_machine_migrates_and_the_samples_load_once(school):
    assert sum("Preparing the database" in machine.output() for machine in school.machines) == 1
    assert school.sql("SELECT DISTINCT number FROM activities_version").fetchall() == [(1,)]
    assert school.sql("SELECT count(*) FROM mastery_course").fetchone() == (1,)


def test_a_machine_with_its_own_key_is_refused(school):
    with started(WEB, school.env | {"SECRET_KEY": ""}) as stranger:
        assert stranger.process.wait(60) == 1
        assert "Set SECRET_KEY" in stranger.output()


def test_a_rush_of_pages_shares_a_few_connections_and_outlives_them(school, head):
    url = f"{school.webs[0].url}/admin/"
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    [before] = school.sql("SELECT now()").fetchone()

    def visit(_number):
        status = head.get(url, allow_redirects=False).status_code
        return status, school.sql(f"SELECT pid {others} AND backend_start > %s", [before]).fetchall()

    with ThreadPoolExecutor(30) as visitors:
        visits = list(visitors.map(visit, range(30)))
    assert {status for status, _ in visits} == {200}
    # A worker may open one of its own meanwhile.
    assert len({pid for _, pids in visits for pid in pids}) < 4 * POOL
    school.sql(f"SELECT pg_terminate_backend(pid, 5000) {others}")
    assert [visit(number)[0] for number in range(POOL + 1)] == [200] * (POOL + 1)


async def sees_here(learner, names):
    async with asyncio.timeout(30):
        while json.loads(await learner.socket.recv()).get("here", {}).get("names") != names:
            pass


def test_one_room_is_split_between_the_web_servers(school, head):
    left, right = school.webs
    left.manage("import_activity", VOLCANOES, "--slug", "volcanoes")
    link = right.manage("assign_activity", "volcanoes", "--together").strip()
    ada, ben, bens_other_tab = Learner("Ada"), Learner("Ben"), Learner("Ben")

    async def play():
        await ada.join(left.url, link)
        await ben.join(right.url, link)
        room = urlsplit(ben.room).path
        await bens_other_tab.come_back(left.url, room, ben.cookies)

        for speaker, listener in ((ada, ben), (ben, ada)):
            key = str(uuid.uuid4())
            await speaker.send(type="chat", key=key, text=f"Hello {key}")
            await listener.hears(key)

        for speaker, listener in ((ada, ben), (ben, ada)):
            key, revision = str(uuid.uuid4()), speaker.run["revision"]
            await speaker.send_answer(key)
            for learner in (speaker, listener):
                await learner.until(lambda it=learner, seen=revision: it.run["revision"] > seen, "the turn")
            # Whichever worker took that, the other can take the next.
            school.workers[0].process.terminate()
            school.workers[0].process.wait(30)

        await bens_other_tab.socket.close()
        await sees_here(ada, ["Ada"])
        await sees_here(ada, ["Ada", "Ben"])  # The other server says that he has not gone.

        await bens_other_tab.come_back(left.url, room, ben.cookies)
        [bens_id] = school.sql("SELECT id FROM people_user WHERE name = 'Ben'").fetchone()
        post(head, f"{left.url}/admin/room/{room.split('/')[2]}/students/", do=f"remove:{bens_id}")
        for tab in (ben, bens_other_tab):
            with pytest.raises(ConnectionClosed) as closed:
                await tab.until(lambda: False, "the socket to close")
            assert closed.value.rcvd.code == WITHDRAWN
        await ada.socket.close()

    asyncio.run(play())
