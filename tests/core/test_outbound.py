"""The resolver is stubbed, and no test here opens a connection."""

import socket

import pytest

from apps.core.errors import AppError
from apps.core.outbound import fetch_public

PRIVATE = ["127.0.0.1", "10.1.2.3", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"]
PRIVATE += ["::1", "fd00::1", "fe80::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1"]
PUBLIC = "93.184.216.34"


@pytest.fixture
def dialled(monkeypatch):
    addresses = []

    def refuse(address, *args, **kwargs):
        addresses.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr("urllib3.util.connection.create_connection", refuse)
    return addresses


def resolve_to(monkeypatch, *addresses):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", (address, 0)) for address in addresses])


@pytest.mark.parametrize("address", PRIVATE)
def test_a_name_with_any_private_address_is_refused(monkeypatch, dialled, address):
    resolve_to(monkeypatch, PUBLIC, address)
    with pytest.raises(AppError, match="private address"):
        fetch_public("https://calendar.example/a.ics", max_bytes=10)
    assert dialled == []


def test_the_checked_address_is_the_one_dialled(monkeypatch, dialled):
    resolve_to(monkeypatch, PUBLIC)
    with pytest.raises(AppError, match="could not be reached"):
        fetch_public("https://calendar.example/a.ics", max_bytes=10)
    assert dialled == [(PUBLIC, 443)]


def test_only_web_addresses_are_fetched(dialled):
    with pytest.raises(AppError):
        fetch_public("file:///calendar.ics", max_bytes=10)
    assert dialled == []
