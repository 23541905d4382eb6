import socket
from ipaddress import ip_address

import pytest

from opencompletion import addresses
from opencompletion.addresses import Address, CannotListen


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    ips = {"203.0.113.1": "docker0", "2001:db8::7": "wlan0", "192.0.2.7": "wlan0"}
    monkeypatch.setattr(addresses, "machine_ips", lambda: ips)
    monkeypatch.setattr(socket, "gethostname", lambda: "Room4.school.example")


def test_loopback_adds_no_way_in():
    address = Address.claim("127.0.0.1", 0)
    assert address.port > 0
    assert (address.network_urls(), address.allowed_hosts()) == ([], ["127.0.0.1"])


def test_every_interface_allows_the_machines_names_and_offers_the_real_network():
    address = Address("0.0.0.0", ip_address("0.0.0.0"), 8000)
    assert (address.url, address.network_urls()) == ("http://127.0.0.1:8000", ["http://192.0.2.7:8000"])
    assert {"room4.school.example", "room4", "room4.local", "192.0.2.7", "[2001:db8::7]"} < set(address.allowed_hosts())


def test_an_impossible_port_is_refused():
    with pytest.raises(CannotListen, match="no port 70000"):
        Address.claim("127.0.0.1", 70000)
