"""Named things on the map, and the grid of cells in which they are kept and asked for."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import Any, Self

import numpy as np

from apps.core.geo import METRES_PER_DEGREE, to_metres
from apps.events.gazetteer.tags import place_type_of

CELL_DEGREES = 0.02  # about two kilometres: all that a look-up service learns
REACH_M = 200  # A cell also holds what lies this near it, so that one cell answers for any position inside it.
_MAX_SPAN_DEGREES = 0.3  # Anything larger is a region and not a place.
_MAX_LINE_POINTS = 120

Line = Sequence[Sequence[float]]  # (lat, lon) pairs


@dataclass(frozen=True, slots=True)
class Feature:
    osm_id: str  # such as "way/123"
    name: str
    place_type: str
    lat: float
    lon: float
    outline: Sequence[Line] = field(default=())  # Together the lines close, in any order.
    opening_hours: str = ""
    wikipedia: str = ""  # such as "fi:Ateneum"
    area_m2: float = 0

    @classmethod
    def from_osm(cls, osm_id: str, tags: Mapping[str, str], lines: Sequence[Line]) -> Self | None:
        """None unless it has a name and is of a kind that people visit. A node is one line of one point."""
        name, place_type = (tags.get("name") or tags.get("brand") or "").strip(), place_type_of(tags)
        if not (name and place_type and any(lines)) or tags.get("access") == "private":
            return None
        lats, lons = zip(*(point for line in lines for point in line), strict=True)
        if max(max(lats) - min(lats), max(lons) - min(lons)) > _MAX_SPAN_DEGREES:
            return None
        lat, lon = round((min(lats) + max(lats)) / 2, 6), round((min(lons) + max(lons)) / 2, 6)
        ends = sorted(tuple(line[end]) for line in lines if line for end in (0, -1))
        outline = [_thinned(line) for line in lines if line] if len(lats) > 3 and ends[::2] == ends[1::2] else []
        details = tags.get("opening_hours", "")[:255], tags.get("wikipedia", "")[:255]
        return cls(osm_id, name[:200], place_type, lat, lon, outline, *details, _area_m2(outline, lat, lon))

    def to_json(self) -> list[Any]:
        """`Feature(*row)` reads it back."""
        return [getattr(self, part.name) for part in fields(self)]

    def cells(self) -> Iterator["Cell"]:
        lats, lons = zip((self.lat, self.lon), *(point for line in self.outline for point in line), strict=True)
        south, west, north, east = _padded(min(lats), min(lons), max(lats), max(lons))
        first, last = Cell.at(south, west), Cell.at(north, east)
        for row in range(first.row, last.row + 1):
            yield from (Cell(row, column) for column in range(first.column, last.column + 1))


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: int

    @classmethod
    def at(cls, lat: float, lon: float) -> Self:
        return cls(math.floor(lat / CELL_DEGREES), math.floor(lon / CELL_DEGREES))

    @classmethod
    def from_key(cls, key: str) -> Self:
        return cls(*map(int, key.split(",")))

    @property
    def key(self) -> str:
        return f"{self.row},{self.column}"

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """South, west, north and east, with the margin."""
        return _padded(*(n * CELL_DEGREES for n in (self.row, self.column, self.row + 1, self.column + 1)))


def _padded(south: float, west: float, north: float, east: float) -> tuple[float, float, float, float]:
    lat_margin = REACH_M / METRES_PER_DEGREE
    lon_margin = lat_margin / max(0.05, math.cos(math.radians(south)))
    low = max(-90, south - lat_margin), max(-180, west - lon_margin)
    return *low, min(90, north + lat_margin), min(180, east + lon_margin)


def _thinned(line: Line) -> Line:
    kept = [*line[: -1 : math.ceil(len(line) / _MAX_LINE_POINTS)], line[-1]]
    return [[round(lat, 6), round(lon, 6)] for lat, lon in kept]


def _edges(outline: Sequence[Line], lat: float, lon: float) -> tuple[np.ndarray, ...]:
    """Each edge's start and end, in metres east and north of the position."""
    ends = np.array([(*start, *end) for line in outline for start, end in pairwise(line)]).reshape(-1, 4)
    return *to_metres(ends[:, 0], ends[:, 1], lat, lon), *to_metres(ends[:, 2], ends[:, 3], lat, lon)


def _area_m2(outline: Sequence[Line], lat: float, lon: float) -> float:
    """Summed over horizontal strips, which needs neither the order nor the direction of the lines."""
    if not outline:
        return 0
    x1, y1, x2, y2 = _edges(outline, lat, lon)
    edges = np.linspace(y1.min(), y1.max(), 9)
    widths = (np.diff(np.sort(_crossings(x1, y1 - y, x2, y2 - y)))[::2].sum() for y in (edges[1:] + edges[:-1]) / 2)
    return round(float(sum(widths) * (edges[1] - edges[0])))


def _crossings(x1: np.ndarray, y1: np.ndarray, x2: np.ndarray, y2: np.ndarray) -> np.ndarray:
    """Where the edges cross the line y = 0."""
    cross = (y1 > 0) != (y2 > 0)
    return x1[cross] - y1[cross] * (x2 - x1)[cross] / (y2 - y1)[cross]


def depth_m(outline: Sequence[Line], lat: float, lon: float) -> float:
    """How far inside the outline the position is; negative outside."""
    x1, y1, x2, y2 = _edges(outline, lat, lon)
    dx, dy = x2 - x1, y2 - y1
    along = np.clip(-(x1 * dx + y1 * dy) / np.maximum(dx * dx + dy * dy, 1e-9), 0, 1)
    to_edge = float(np.hypot(x1 + along * dx, y1 + along * dy).min())
    return to_edge if np.count_nonzero(_crossings(x1, y1, x2, y2) > 0) % 2 else -to_edge
