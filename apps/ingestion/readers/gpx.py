"""GPX 1.0 and 1.1. Only track points are positions: waypoints and routes are plans."""

from typing import Any

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.streams import local_name, xml_elements
from apps.ingestion.readers.values import instant

_ACCURACY_NAMES = {"accuracy", "hacc", "hAcc", "horizontalAccuracy", "accuracy_horizontal"}


def recognises(entry: Entry) -> bool:
    return entry.xml_root == "gpx"


def read(entry: Entry, reading: Reading) -> None:
    has_accuracy = any(name in entry.head_text for name in _ACCURACY_NAMES)
    for point in xml_elements(entry, ("trkpt", "wpt", "rtept")):
        tag = point.tag
        if not tag.endswith("trkpt"):
            reading.skip(messages.NOT_A_TRACK)
            continue
        time_tag, time = tag[:-5] + "time", None
        for child in point:
            if child.tag == time_tag:
                time = child.text
                break
        reading.add_point(instant(time), point.get("lat"), point.get("lon"), _accuracy(point) if has_accuracy else None)


def _accuracy(point: Any) -> str | None:
    """GPX has no field for it, so apps put it among their extensions."""
    return next((child.text for child in point.iter() if local_name(child) in _ACCURACY_NAMES), None)
