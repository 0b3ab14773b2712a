"""GeoJSON points and lines that carry times, and Overland's batches of them."""

from typing import Any

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.streams import json_items
from apps.ingestion.readers.values import dig, first, instant, items, text

_TIME_KEYS = ("timestamp", "time", "time_long", "datetime", "recorded_at", "when", "isotst", "tst", "date")


def recognises(entry: Entry) -> bool:
    return bool(entry.json_keys & {"features", "geometry"})


def read(entry: Entry, reading: Reading) -> None:
    if entry.head_text.startswith("["):
        prefix = "item"
    else:
        prefix = next((f"{key}.item" for key in ("features", "locations") if key in entry.json_keys), "")
    for _, feature in json_items(entry, prefix):
        _read_feature(feature, reading)


def _read_feature(feature: Any, reading: Reading) -> None:
    given = dig(feature, "properties")
    properties = {key.lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
    kind, coordinates = text(dig(feature, "geometry", "type")).lower(), items(dig(feature, "geometry", "coordinates"))
    device = text(first(properties, "device_id", "deviceid", "device", "tracker_id", "tid"), 60)
    times = items(first(properties, "coordtimes", "times") or dig(properties, "coordinateproperties", "times"))
    if kind == "point":
        accuracy = first(properties, "horizontal_accuracy", "accuracy", "acc")
        reading.add_point(instant(first(properties, *_TIME_KEYS)), *_lat_lon(coordinates), accuracy, device)
    elif kind in ("linestring", "multipoint"):
        _read_line(coordinates, times, device, reading)
    elif kind == "multilinestring":
        for index, line in enumerate(coordinates):
            _read_line(items(line), items(_at(times, index)), device, reading)
    else:
        reading.skip(messages.NOT_A_POSITION)


def _read_line(points: list[Any], times: list[Any], device: str, reading: Reading) -> None:
    for index, point in enumerate(points):
        time = _at(times, index) or _at(items(point), 3)  # Some apps write the time after the height.
        reading.add_point(instant(time), *_lat_lon(items(point)), None, device)


def _lat_lon(coordinates: list[Any]) -> tuple[Any, Any]:
    return _at(coordinates, 1), _at(coordinates, 0)


def _at(values: list[Any], index: int) -> Any:
    return values[index] if index < len(values) else None
