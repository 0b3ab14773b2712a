"""Google's two lists of raw positions: Records.json and Timeline Edits.json."""

from typing import Any

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.streams import json_items
from apps.ingestion.readers.values import dig, first, instant, number


def degrees(e7: Any) -> float:
    """Some exports wrote negative values as unsigned 32-bit numbers."""
    value = number(e7)
    return (value - 2**32 if value > 1_800_000_000 else value) / 1e7


def recognises_records(entry: Entry) -> bool:
    return "locations" in entry.json_keys and "geometry" not in entry.json_keys


def read_records(entry: Entry, reading: Reading) -> None:
    for _, record in json_items(entry, "locations.item"):
        if not isinstance(record, dict):
            reading.skip(messages.UNREADABLE)
            continue
        get = record.get
        reading.add_point(
            instant(get("timestamp") or get("timestampMs")),
            degrees(get("latitudeE7")),
            degrees(get("longitudeE7")),
            get("accuracy"),
            _device(get("deviceTag")),
        )


def recognises_edits(entry: Entry) -> bool:
    return "timelineEdits" in entry.json_keys


def read_edits(entry: Entry, reading: Reading) -> None:
    for _, edit in json_items(entry, "timelineEdits.item"):
        position = dig(edit, "rawSignal", "signal", "position")
        if position is None:
            reading.skip(messages.NOT_A_POSITION)
            continue
        reading.add_point(
            instant(dig(position, "timestamp")),
            degrees(dig(position, "point", "latE7")),
            degrees(dig(position, "point", "lngE7")),
            number(dig(position, "accuracyMm")) / 1000,
            _device(first(edit, "deviceId")),
        )


def _device(tag: Any) -> str:
    return "" if tag is None else f"google:{tag}"


def recognises_settings(entry: Entry) -> bool:
    """What a Takeout holds in place of the history, now that Timeline lives on the phone."""
    start = entry.head_text[:1000].lower()
    return bool(entry.json_keys & {"deviceSettings", "timelineEnabled"}) or (
        "encrypted backup" in start and "timeline" in start
    )


def read_settings(entry: Entry, reading: Reading) -> None:
    reading.problem = messages.NO_HISTORY
