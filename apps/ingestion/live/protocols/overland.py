"""Overland, which posts batches of GeoJSON features."""

from urllib.parse import urlencode

from apps.ingestion.live.protocols.base import Credential, Message, Protocol, Report, number, objects_in, part


def read(message: Message) -> Report:
    report = Report(message.received_s)
    for feature in (feature for batch in message.objects() for feature in objects_in(batch.get("locations"))):
        details, point = part(feature, "properties"), part(feature, "geometry").get("coordinates")
        time, charging = details.get("timestamp"), details.get("battery_state") in ("charging", "full")
        report.note_battery(time, number(details.get("battery_level")) * 100, charging=charging)
        if not isinstance(point, list) or len(point) < 2 or details.get("type") == "trip":
            continue
        if details.get("action") == "visit":
            # It is reported minutes after leaving, so only its own two times belong to its position.
            times = [details[key] for key in ("arrival_date", "departure_date") if details.get(key)]
        else:
            times = [] if "action" in details else [time]
        for time in times:
            report.add(time, point[1], point[0], details.get("horizontal_accuracy"))
    return report


def values(credential: Credential) -> dict[str, str]:
    return {"url": credential.url, "token": credential.secret}


def setup_link(credential: Credential) -> str:
    return f"overland://setup?{urlencode(values(credential) | {'device_id': 'phone'})}"


PROTOCOL = Protocol(read, lambda _: {"result": "ok"}, values, setup_link)
