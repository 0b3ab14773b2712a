"""Requests to the map and encyclopedia servers. Their addresses come from the environment, never from a page."""

import json
import time
from typing import Any

import requests

from apps.core.outbound import USER_AGENT

MAX_REPLY_BYTES = 40 * 2**20
TIMEOUT_S = 75  # Overpass may queue a request for 15 seconds before it starts on it.


class LookupFailed(Exception):
    """The server is busy, unreachable or talking nonsense. It is worth asking again later."""


def fetch(url: str, *, query: dict[str, Any] | None = None, form: dict[str, str] | None = None) -> bytes:
    body, deadline = bytearray(), time.monotonic() + 2 * TIMEOUT_S
    options: dict[str, Any] = {"headers": {"User-Agent": USER_AGENT}, "timeout": TIMEOUT_S, "allow_redirects": False}
    try:
        with requests.request("POST" if form else "GET", url, params=query, data=form, stream=True, **options) as reply:
            if reply.status_code != 200:
                raise LookupFailed(f"error {reply.status_code}")
            for chunk in reply.iter_content(2**16):
                body += chunk
                if len(body) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                    raise LookupFailed("the reply was too long")
    except requests.RequestException as error:
        raise LookupFailed("no connection") from error
    return bytes(body)


def fetch_json(url: str, **request: Any) -> dict[str, Any]:
    try:
        content = json.loads(fetch(url, **request))
    except ValueError as error:
        raise LookupFailed("the reply was not JSON") from error
    # Both services report trouble, and Overpass partial results, with a 200.
    if not isinstance(content, dict) or content.get("error") or content.get("remark"):
        raise LookupFailed("the server could not finish")
    return content
