"""OwnTracks in HTTP mode."""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from apps.ingestion.live.protocols.base import Credential, Message, Protocol, Report, number

# The default mode reports only after 500 m, which would hide a café round the corner.
SETTINGS = {
    "monitoring": 2,
    "moveModeLocatorInterval": 60,  # Android
    "locatorInterval": 120,
    "locatorDisplacement": 50,
    "downgrade": 15,  # iOS falls back to the sparse mode below this battery level
    "ping": 15,
}
_HTTP_MODE = 3
_CHARGING_OR_FULL = (2, 3)


def read(message: Message) -> Report:
    report = Report(message.received_s)
    for item in message.objects():
        # A waypoint has a position and a time too, but it is a region's definition and not where the phone was.
        if item.get("_type") in ("location", "transition"):
            report.add(item.get("tst"), item.get("lat"), item.get("lon"), item.get("acc"))
            report.note_battery(item.get("tst"), number(item.get("batt")), charging=item.get("bs") in _CHARGING_OR_FULL)
        report.encrypted |= item.get("_type") == "encrypted"
    return report


def reply(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    configuration = {"_type": "configuration", **settings}
    return [{"_type": "cmd", "action": "setConfiguration", "configuration": configuration}] if settings else []


def values(credential: Credential) -> dict[str, str]:
    return {"url": credential.url, "username": credential.username, "password": credential.secret}


def setup_link(credential: Credential) -> str:
    configuration = {"_type": "configuration", "mode": _HTTP_MODE, "auth": True, **values(credential), **SETTINGS}
    configuration |= {"deviceId": "phone", "cmd": True, "remoteConfiguration": True}
    encoded = b64encode(json.dumps(configuration, separators=(",", ":")).encode())
    return f"owntracks:///config?inline={quote(encoded, safe='')}"


PROTOCOL = Protocol(read, reply, values, setup_link)
