"""GPX 1.0 and 1.1. Only track points are positions: waypoints and routes are plans."""

import re
from functools import lru_cache
from typing import Any

from apps.core.errors import AppError
from apps.core.fixes import Fixes
from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.streams import XmlStream, local_name
from apps.ingestion.readers.values import instant, instants, numbers

# GPX has no field for accuracy, so apps put it among their extensions.
_ACCURACY_NAMES = ("accuracy", "hacc", "hAcc", "horizontalAccuracy", "accuracy_horizontal")
_ACCURACY_TAGS = [f"{{*}}{name}" for name in _ACCURACY_NAMES]
_WHOLE_TIME = re.compile(r"(Z|[-+]\d\d:\d\d)\s*$")


def recognises(entry: Entry) -> bool:
    return entry.xml_root == "gpx"


def read(entry: Entry, reading: Reading) -> None:
    """Takes the points that each chunk completes together, since a Python step for each would double the time."""
    stream, segment = XmlStream(entry), None
    has_accuracy = any(f"{name}>" in entry.head_text for name in _ACCURACY_NAMES)
    try:
        for batch in stream.batches(("trk", "trkseg", "wpt", "rtept"), ("start", "end")):
            for event, element in batch:
                name = local_name(element)
                if event == "start":
                    segment = element if name == "trkseg" else segment
                elif name in ("trk", "trkseg"):
                    _read_each(list(element), reading)
                    segment = None
                else:
                    reading.skip(messages.NOT_A_TRACK)
            if segment is not None and len(segment) > 1:
                if has_accuracy or not _read_together(segment, reading):
                    _read_each(segment[:-1], reading)
                stream.forget(before=segment[-1])
            elif batch:
                stream.forget(before=batch[-1][1])
    except AppError:
        if segment is not None and len(segment) and _WHOLE_TIME.search(segment[-1].findtext("{*}time") or ""):
            _read_each(segment[-1:], reading)
        raise


def _read_each(elements: list[Any], reading: Reading) -> None:
    for point in elements:
        if local_name(point) == "trkpt":
            time = next((child.text for child in point.iterchildren("{*}time")), None)
            accuracy = next((child.text for child in point.iter(*_ACCURACY_TAGS)), None)
            reading.add_point(instant(time), point.get("lat"), point.get("lon"), accuracy)


def _read_together(segment: Any, reading: Reading) -> bool:
    """All but the last child, which may be unfinished. False unless each is a point with a position and a time."""
    count, last = len(segment) - 1, segment[-1]
    lat, lon, time = columns = [path(segment) for path in _paths(segment.tag.removesuffix("trkseg"))]
    in_last = [len(path(last)) for path in _paths(segment.tag.removesuffix("trkseg"), "self::")]
    if any(len(column) - extra != count for column, extra in zip(columns, in_last, strict=True)):
        return False
    reading.add_fixes(Fixes.of(instants(time[:count]), numbers(lat[:count]), numbers(lon[:count])))
    return True


@lru_cache(maxsize=8)
def _paths(namespace: str, axis: str = "") -> list[Any]:
    from lxml import etree  # Kept out of the start-up of commands that read no XML.

    prefix, known = ("gpx:", {"gpx": namespace[1:-1]}) if namespace else ("", None)
    ends = ("@lat", "@lon", f"{prefix}time[1]/text()[1]")
    return [etree.XPath(f"{axis}{prefix}trkpt/{end}", namespaces=known, smart_strings=False) for end in ends]
