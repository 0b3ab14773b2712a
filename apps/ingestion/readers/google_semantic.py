"""Google's monthly Semantic Location History: the only one of its exports that names places."""

import math
from typing import Any

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.google_records import degrees
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Visit
from apps.ingestion.readers.streams import json_items
from apps.ingestion.readers.values import dig, first, instant, items, text


def place_label(semantic_type: Any) -> str:
    """Google writes TYPE_HOME, INFERRED_HOME or Home."""
    return next((label for label in ("home", "work") if text(semantic_type).lower().endswith(label)), "")


def recognises(entry: Entry) -> bool:
    return "timelineObjects" in entry.json_keys


def read(entry: Entry, reading: Reading) -> None:
    for _, record in json_items(entry, "timelineObjects.item"):
        visit, journey = dig(record, "placeVisit"), dig(record, "activitySegment")
        points = items(dig(visit or journey, "simplifiedRawPath", "points"))
        for point in points:
            reading.add_point(
                instant(first(point, "timestamp", "timestampMs")),
                degrees(dig(point, "latE7")),
                degrees(dig(point, "lngE7")),
                dig(point, "accuracyMeters"),
            )
        if visit is not None:
            reading.add_visit(_visit(visit))
        elif not points:
            reading.skip(messages.NOT_A_POSITION if journey is None else messages.JOURNEY)


def _visit(visit: Any) -> Visit:
    place, duration = dig(visit, "location"), dig(visit, "duration")
    start_s = instant(first(duration, "startTimestamp", "startTimestampMs"))
    end_s = instant(first(duration, "endTimestamp", "endTimestampMs"))
    lat, lon = degrees(dig(place, "latitudeE7")), degrees(dig(place, "longitudeE7"))
    if math.isnan(lat + lon):
        lat, lon = degrees(dig(visit, "centerLatE7")), degrees(dig(visit, "centerLngE7"))
    return Visit(
        start_s,
        start_s if math.isnan(end_s) else end_s,
        lat,
        lon,
        name=text(dig(place, "name")),
        address=text(dig(place, "address")).replace("\n", ", ")[:200],
        place_key=text(dig(place, "placeId")),
        label=place_label(dig(place, "semanticType")),
    )
