"""The lines in a route file. Unlike a track, a route needs no times."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from apps.core.errors import AppError
from apps.core.geo import Floats, distance_m, is_position
from apps.ingestion.readers.entry import Entry
from apps.wellbeing.readers.recording import entry_bytes

MAX_BYTES = 20 << 20
MAX_LENGTH_M = 200_000
MAX_LINES = 100


def entry_lines(entry: Entry) -> list[Floats]:
    """From GPX, KML, KMZ, GeoJSON or a table of lat and lon. Each line has a row of (lat, lon) for each point."""
    data = entry_bytes(entry, MAX_BYTES)
    start = data[:200].decode(json.detect_encoding(data), "replace").lstrip()
    reader = _xml_lines if start.startswith("<") else _geojson_lines if start.startswith("{") else _table_lines
    try:
        return lines_checked(list(reader(data)))
    except (ValueError, TypeError, LookupError, SyntaxError, RecursionError) as error:
        raise AppError("The file is cut off or damaged. Save the route again as GPX, KML or GeoJSON.") from error


def lines_checked(found: list[Any]) -> list[Floats]:
    try:
        lines = [np.array(points, dtype=float).reshape(len(points), 2) for points in found]
    except (ValueError, TypeError, OverflowError) as error:
        raise AppError("Each point of a route needs a latitude and a longitude, as numbers.") from error
    lines = [line[is_position(*line.T)] for line in lines]
    lines = [line for line in lines if line_length_m(line) > 0]
    if not lines:
        raise AppError("A route needs a line with at least two different points.")
    if len(lines) > MAX_LINES or sum(map(line_length_m, lines)) > MAX_LENGTH_M:
        raise AppError(f"A route may have at most {MAX_LINES} parts and {MAX_LENGTH_M // 1000} km in all.")
    return lines


def line_length_m(line: Floats) -> float:
    return float(np.sum(distance_m(*line[:-1].T, *line[1:].T)))


def _xml_lines(data: bytes) -> Iterator[Any]:
    from lxml import etree  # Only route uploads need it.

    root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False))
    for _, points in groupby(root.iter("{*}trkpt", "{*}rtept"), key=lambda point: point.getparent()):
        yield [(point.get("lat", "nan"), point.get("lon", "nan")) for point in points]
    for line in root.iter("{*}LineString"):
        yield [point.split(",")[1::-1] for point in line.findtext("{*}coordinates", "").replace(", ", ",").split()]
    for track in root.iter("{*}Track"):
        yield [(point.text or "").split()[1::-1] for point in track.iter("{*}coord")]


def _geojson_lines(data: bytes) -> Iterator[Any]:
    objects: list[dict[str, Any]] = []
    json.loads(data, object_hook=objects.append)
    for found in objects:
        coordinates = found.get("coordinates") or []
        for line in {"LineString": [coordinates], "MultiLineString": coordinates}.get(str(found.get("type")), []):
            yield [(point[1], point[0]) for point in line]


def _table_lines(data: bytes) -> Iterator[Any]:
    from apps.ingestion.tables import table_read  # pyarrow is slow to import.

    table = table_read(data, {"lat": ["latitude"], "lon": ["longitude", "lng", "long"]}, required=["lat", "lon"])
    yield np.column_stack((table.numbers("lat"), table.numbers("lon")))
