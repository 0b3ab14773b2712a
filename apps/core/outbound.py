"""Requests to addresses that users supply, which must never reach this machine or its network."""

import ipaddress
import socket
import time
from typing import Any
from urllib.parse import urlsplit

import requests
from django.utils.translation import gettext as _
from requests.adapters import HTTPAdapter

from apps.core.errors import AppError

USER_AGENT = "RememberMe/0.2 (self-hosted family diary)"
TIMEOUT_S = 20
DOWNLOAD_S = 120


def public_address(host: str) -> str:
    try:
        addresses = [ipaddress.ip_address(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except (OSError, UnicodeError) as error:
        raise AppError(_("No server called %(host)s was found.") % {"host": host}) from error
    # is_reserved covers the IPv6 ranges that wrap an IPv4 address.
    if any(not one.is_global or one.is_multicast or one.is_reserved for one in addresses):
        raise AppError(_("%(host)s is a private address. Only public addresses can be used.") % {"host": host})
    return str(min(addresses, key=lambda one: one.version))


class _PublicOnly(HTTPAdapter):
    """Connects to the very address that was checked, on every redirect too, so a name cannot change between."""

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        target, options = super().build_connection_pool_key_attributes(request, verify, cert)
        name, target["host"] = target["host"], public_address(target["host"])
        return target, {**options, "server_hostname": name} if target["scheme"] == "https" else options

    def add_headers(self, request: Any, **options: Any) -> None:
        request.headers["Host"] = urlsplit(request.url).netloc.rpartition("@")[2]


def public_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.max_redirects = 5
    session.headers["User-Agent"] = USER_AGENT
    for scheme in ("http://", "https://"):
        session.mount(scheme, _PublicOnly())
    return session


def fetch_public(url: str, *, max_bytes: int) -> bytes:
    body, deadline = bytearray(), time.monotonic() + DOWNLOAD_S
    try:
        with public_session() as session, session.get(url, stream=True, timeout=TIMEOUT_S) as response:
            if not response.ok:
                raise AppError(_("The server answered with error %(status)s.") % {"status": response.status_code})
            for chunk in response.iter_content(2**16):
                body += chunk
                if len(body) > max_bytes:
                    raise AppError(_("The download is larger than %(mb)s MB.") % {"mb": max_bytes // 2**20})
                if time.monotonic() > deadline:
                    raise requests.Timeout
    except (requests.RequestException, ValueError) as error:
        raise AppError(_("That address could not be reached.")) from error
    return bytes(body)
