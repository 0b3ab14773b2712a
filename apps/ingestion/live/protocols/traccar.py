"""Traccar Client: the OsmAnd protocol as a query string, a form or JSON, depending on the app's version."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from apps.ingestion.live.protocols.base import Credential, Message, Protocol, Report, is_yes, number, part

SETTINGS = {"accuracy": "high", "distance": 50, "interval": 60, "heartbeat": 900, "buffer": "true"}
_MAX_FORM_BYTES = 65_536


def read(message: Message) -> Report:
    report = Report(message.received_s)
    objects = message.objects()
    if not objects:
        objects = [{**message.query, **dict(parse_qsl(message.body[:_MAX_FORM_BYTES].decode("latin-1")))}]
    for item in objects:
        if location := part(item, "location"):
            _read_nested(location, report)
        else:
            _read_flat(item, report)
    return report


def _read_nested(location: Mapping[str, Any], report: Report) -> None:
    time, battery = location.get("timestamp", report.received_s), part(location, "battery")
    report.note_battery(time, number(battery.get("level")) * 100, charging=is_yes(battery.get("is_charging")))
    if coords := part(location, "coords"):
        report.add(time, coords.get("latitude"), coords.get("longitude"), coords.get("accuracy"))


def _read_flat(item: Mapping[str, Any], report: Report) -> None:
    time = item.get("timestamp", report.received_s)
    report.note_battery(time, number(item.get("batt")), charging=is_yes(item.get("charge")))
    lat, _, lon = f"{item.get('location', '')}".partition(",")
    if (lat or "lat" in item) and is_yes(item.get("valid", True)):
        report.add(time, item.get("lat", lat), item.get("lon", lon), item.get("accuracy"))


def values(credential: Credential) -> dict[str, str]:
    # The protocol has no authentication, and the app keeps only the path of an address.
    return {"url": f"{credential.url}{credential.secret}/"}


def setup_link(credential: Credential) -> str:
    return f"{values(credential)['url']}?{urlencode({'id': credential.username, **SETTINGS})}"


PROTOCOL = Protocol(read, lambda _: {}, values, setup_link)
