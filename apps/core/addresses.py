"""The address that links carry, and who can open it."""

import ipaddress
import socket
from contextlib import suppress
from typing import Literal
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.utils.translation import gettext as _

from apps.core.models import Site

Reach = Literal["computer", "network", "internet"]
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun")


def base_url() -> str:
    site = Site.load()
    return settings.BASE_URL or site.public_url or site.served_url or f"http://localhost:{settings.DEFAULT_PORT}"


def absolute_url(path: str) -> str:
    return base_url() + path


def network_address() -> str:
    """This computer's address on the home network, or nothing."""
    found = [
        ipaddress.ip_address(one.ip)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str) and not adapter.name.startswith(VIRTUAL_ADAPTERS)
    ]
    private = [one for one in found if one.is_private and not one.is_loopback and not one.is_link_local]
    # Home routers mostly hand out 192.168.x.x, the highest of the private ranges.
    return settings.NETWORK_ADDRESS or str(max(private, key=int, default=""))


def reach_of(url: str) -> Reach:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return "computer" if address.is_loopback else "internet" if address.is_global else "network"
    if host == "localhost":
        return "computer"
    return "network" if "." not in host or host.endswith((".local", ".lan", ".home.arpa")) else "internet"


def who_can_open(url: str) -> str:
    return {
        "computer": _("This link opens only on the computer that runs RememberMe."),
        "network": _("This link opens for anyone who has it and is on your home network."),
        "internet": _("This link opens for anyone who has it, anywhere."),
    }[reach_of(url)]


def is_own_host(host: str, site: Site) -> bool:
    """Refusing other names stops a hostile page from reaching a home server through DNS rebinding."""
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host.strip("[]")))
    machine = socket.gethostname().lower()
    configured = {urlsplit(url).hostname for url in (settings.BASE_URL, site.public_url, site.served_url)}
    return host in {"localhost", machine, f"{machine}.local", *configured}
