"""Real sockets, which are for the site's own pages and last only as long as their access."""

import re

import pytest
import requests
from websockets.exceptions import ConnectionClosed, InvalidStatus

from opencompletion.tests.stack import PASSWORD, link_to
from rooms.consumers import RECHECK_SECONDS, WITHDRAWN
from rooms.tests.conftest import VOLCANOES
from rooms.tests.sockets import Browser

BEFORE_THE_ROUTINE_CHECK = RECHECK_SECONDS / 3
NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}


def post(http, url, fields):
    response = http.post(url, fields | {"csrfmiddlewaretoken": http.cookies["csrftoken"]}, allow_redirects=False)
    assert response.status_code == 302, response.text


@pytest.fixture(scope="module")
def administrator(site):
    http = requests.Session()
    http.trust_env = False
    setup = re.search(r"http\S+/setup/\S+", site.output())[0]
    http.get(setup)
    post(http, setup, {"username": "head", **NEW_PASSWORD})
    return http


@pytest.fixture(scope="module")
def link(site):
    return link_to(site, VOLCANOES)


def test_another_port_or_scheme_on_this_host_gets_no_socket(site, link):
    student = Browser(link, "Neighbour")
    for origin in ("http://127.0.0.1:1", site.url.replace("http", "https")):
        with pytest.raises(InvalidStatus, match="403"):
            student.connect(student.room, origin=origin)


@pytest.mark.parametrize("how", ["signing-out", "removal", "deactivation", "password"])
def test_a_socket_closes_when_access_is_withdrawn(site, link, administrator, how):
    student = Browser(link, how)
    found = administrator.get(f"{site.url}/admin/people/user/", params={"q": how}).text
    number = re.findall(r"/admin/people/user/(\d+)/change/", found)[-1]  # A notice above may link to another.
    account = f"{site.url}/admin/people/user/{number}"
    members = student.room.replace("/rooms/", "/admin/room/") + "students/"
    session = student.http.cookies["sessionid"]
    request = {
        "signing-out": (student.http, f"{site.url}/sign-out/", {}),
        "removal": (administrator, members, {"do": f"remove:{number}"}),
        "deactivation": (administrator, f"{account}/change/", {"username": how, "role": "student"}),
        "password": (administrator, f"{account}/password/", NEW_PASSWORD),
    }
    post(*request[how])
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            student.socket.recv(BEFORE_THE_ROUTINE_CHECK)
    assert closed.value.rcvd.code == WITHDRAWN
    student.http.cookies.clear()
    student.http.cookies["sessionid"] = session
    with pytest.raises(InvalidStatus, match="403"):
        student.connect(student.room)
