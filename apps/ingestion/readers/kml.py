"""KML tracks and timed placemarks. A point with a span of time is a visit, as in Google Timeline's day export."""

from itertools import zip_longest
from typing import Any

from apps.ingestion.readers import messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Visit
from apps.ingestion.readers.streams import XmlStream, local_name
from apps.ingestion.readers.values import instant, number, text


def recognises(entry: Entry) -> bool:
    return entry.xml_root == "kml"


def read(entry: Entry, reading: Reading) -> None:
    # Tracks are taken value by value, so that one of any length streams and a cut-off one keeps its start.
    times: list[float] = []
    paired = 0
    fields: dict[str, str] = {}
    had_track = False
    wanted = ("when", "coord", "Track", "Placemark", "coordinates", "begin", "end", "name", "address")
    early: list[str] = []  # coordinates that came before their times
    for element in XmlStream(entry).elements(wanted):
        name, parent = local_name(element), local_name(element.getparent())
        if name == "when" and parent == "Track":
            times.append(instant(element.text))
        elif name == "coord" and (early or paired >= len(times)):
            early.append(element.text)
        elif name == "coord":
            reading.add_point(times[paired], *_lat_lon(element.text))
            paired += 1
        elif name == "Track":
            for time_s, coord in zip_longest(times[paired:], early):
                reading.add_point(number(time_s), *_lat_lon(coord))
            times, early, paired, had_track = [], [], 0, True
        elif name == "Placemark":
            if not had_track:
                _read_placemark(fields, reading)
            fields, had_track = {}, False
        elif _describes_placemark(element):
            fields[parent if name == "coordinates" else name] = element.text or ""


def _describes_placemark(element: Any) -> bool:
    """False for the name of a folder, and for the time of a camera view."""
    ancestors = {local_name(ancestor) for ancestor in element.iterancestors()}
    return "Placemark" in ancestors and not ancestors & {"LookAt", "Camera", "author"}


def _read_placemark(fields: dict[str, str], reading: Reading) -> None:
    if "Point" not in fields:
        reading.skip(messages.JOURNEY if "begin" in fields else messages.NOT_A_TRACK)
        return
    lat, lon = _lat_lon(fields["Point"])
    if "begin" in fields and "end" in fields:
        name, address = text(fields.get("name")), text(fields.get("address"))
        reading.add_visit(Visit(instant(fields["begin"]), instant(fields["end"]), lat, lon, name, address))
    else:
        reading.add_point(instant(fields.get("when") or fields.get("begin")), lat, lon)


def _lat_lon(coordinates: str | None) -> tuple[float, float]:
    lon, lat, *_ = [*(coordinates or "").replace(",", " ").split(), None, None]
    return number(lat), number(lon)
