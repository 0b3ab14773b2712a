"""The Timeline that Google Maps exports from the phone itself, on Android and on iOS."""

import math
from typing import Any

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.google_semantic import place_label
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Visit
from apps.ingestion.readers.streams import json_items
from apps.ingestion.readers.values import dig, first, instant, items, number, text


def recognises_android(entry: Entry) -> bool:
    return bool(entry.json_keys & {"semanticSegments", "rawSignals", "userLocationProfile"})


def read_android(entry: Entry, reading: Reading) -> None:
    for section, record in json_items(entry, "semanticSegments.item", "rawSignals.item"):
        if section == "semanticSegments.item":
            _read_segment(record, reading)
        elif (position := dig(record, "position")) is None:
            reading.skip(messages.NOT_A_POSITION)
        else:
            lat, lon = _position(first(position, "LatLng", "latLng"))
            reading.add_point(instant(dig(position, "timestamp")), lat, lon, dig(position, "accuracyMeters"))


def recognises_ios(entry: Entry) -> bool:
    keys = entry.json_keys
    return (
        entry.head_text.startswith("[") and "startTime" in keys and bool(keys & {"visit", "activity", "timelinePath"})
    )


def read_ios(entry: Entry, reading: Reading) -> None:
    for _, segment in json_items(entry, "item"):
        _read_segment(segment, reading)


def _read_segment(segment: Any, reading: Reading) -> None:
    start_s = instant(dig(segment, "startTime"))
    points = items(dig(segment, "timelinePath"))
    for point in points:
        minutes = dig(point, "durationMinutesOffsetFromStartTime")
        time_s = instant(dig(point, "time")) if minutes is None else start_s + 60 * number(minutes)
        reading.add_point(time_s, *_position(dig(point, "point")))
    if (visit := dig(segment, "visit")) is not None:
        place = dig(visit, "topCandidate")
        reading.add_visit(
            Visit(
                start_s,
                instant(dig(segment, "endTime")),
                *_position(dig(place, "placeLocation")),
                place_key=text(first(place, "placeId", "placeID")),
                label=place_label(dig(place, "semanticType")),
                level=int(number(dig(visit, "hierarchyLevel")) > 0),
            )
        )
    elif not points:
        reading.skip(messages.JOURNEY)


def _position(value: Any) -> tuple[float, float]:
    """From "10.5°, 20.25°" or "geo:10.5,20.25", perhaps under a `latLng` key."""
    parts = text(dig(value, "latLng") or value).removeprefix("geo:").split(",")
    if len(parts) != 2:
        return math.nan, math.nan
    lat, lon = (number(part.strip(" °Â\ufffd")) for part in parts)
    return lat, lon
