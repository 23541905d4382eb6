"""Checks an installed package against the checkout that it came from, then does the main job with its command."""

import asyncio
import csv
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import files
from pathlib import Path

import requests

import opencompletion
from bench.mock_model import MockModel
from bench.rooms.learner import Learner
from opencompletion.launch import SETTINGS, Site

COMMAND = Path(sys.executable).with_name("opencompletion")
PASSWORD = "a long enough passphrase"
QUIZ, STUDENT = "averages-quiz", "Ada Okafor"


def check_files(checkout: Path) -> None:
    assert not Path(opencompletion.__file__).is_relative_to(checkout), "this is the checkout, not the package"
    installed = {str(file) for file in files("opencompletion") or []}
    for name in subprocess.check_output(["git", "ls-files"], cwd=checkout, text=True).splitlines():
        top = name.partition("/")[0]
        if top in ("templates", "static", "fixtures"):
            assert f"opencompletion/{name}" in installed, f"{name} is missing from the package"
        elif "/tests/" in name:
            assert name not in installed, f"{name} should not be in the package"
        elif (checkout / top / "__init__.py").exists():
            assert name in installed, f"{name} is missing from the package"


@contextmanager
def served(settings: dict[str, str]) -> Iterator[Site]:
    """Unlike `launched`, this uses the command that pip made."""
    folder = Path.cwd()
    env = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    env |= settings | {"OPENCOMPLETION_DATA_DIR": str(folder / "data"), "EMBEDDING_MODEL": "", "ENTAILMENT_MODEL": ""}
    with (
        (folder / "serve.log").open("wb") as log,
        subprocess.Popen([COMMAND, "serve", "--port", "0"], env=env, stdout=log, stderr=log) as process,
    ):
        try:
            site = Site(folder / "data", process, env, folder)
            site.wait_until_healthy()
            yield site
        finally:
            process.terminate()
    assert "Traceback" not in site.output(), site.output()


def create_administrator(site: Site) -> requests.Session:
    browser = requests.Session()
    browser.trust_env = False
    link = re.findall(r"http\S+/setup/\S+", site.output())[0]
    browser.get(link).raise_for_status()
    account = {"name": "Head", "username": "head", "password1": PASSWORD, "password2": PASSWORD}
    home = browser.post(link, account | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    assert home.ok and home.url == f"{site.url}/admin/", home.text
    assets = re.findall(r'"(/static/[^"]+)"', home.text)
    assert assets, home.text
    for path in assets:
        browser.get(site.url + path).raise_for_status()
    return browser


async def play(site: Site) -> None:
    student = Learner(STUDENT)
    await student.join(site.url, site.manage("assign_activity", QUIZ).strip())
    for _ in range(10):
        if not student.run["ended"]:
            await student.answer("It is as we were told. #correct")
    await student.socket.close()
    assert student.run["ended"], student.run


checkout = Path(sys.argv[1]).resolve()
check_files(checkout)
with MockModel() as model, served(model.env) as site:
    administrator = create_administrator(site)
    asyncio.run(play(site))
    assert model.calls("classify"), "no prompt reached the model"
    report = administrator.get(f"{site.url}/admin/reports/completion.csv", params={"activity": QUIZ})
    _heading, *rows = csv.reader(report.text.splitlines())
    assert len(rows) == 1 and {STUDENT, "completed"} <= set(rows[0]), report.text
    spanish = requests.get(f"{site.url}/admin/login/", headers={"Accept-Language": "es"})
    assert "Iniciar sesión" in spanish.text, spanish.text
print("The package is complete. Its command made an administrator, played an activity and reported on the student.")
