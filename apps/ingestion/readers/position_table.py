"""CSV and xlsx with columns for time, latitude and longitude."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from apps.core.errors import AppError
from apps.core.fixes import Fixes
from apps.core.geo import is_position
from apps.ingestion.algorithms.local_time import WallClock
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.values import EARLIEST_S, latest_s, text

if TYPE_CHECKING:
    from apps.ingestion.tables import Table

_DATES = ["date", "utc date", "date utc", "day", "datum", "data", "fecha"]
COLUMNS = {
    "time": [
        *("time utc", "utc time", "timestamp utc", "datetime utc", "time", "timestamp", "datetime", "date and time"),
        *("timestamp ms", "time ms", "tracked at", "recorded at", "fix time", "gps time", "location time", "isotst"),
        *("tst", "unix time", "epoch", "utc", "ts", "when", "local time", "created at", "zeit", "uhrzeit"),
        *("zeitstempel", "tijd", "heure", "horodatage", "hora", "ora", "data hora", "fecha y hora", *_DATES),
    ],
    "date": _DATES,
    "lat": [
        *("lat", "latitude", "latitude e7", "lat deg", "latitude deg", "gps latitude", "location latitude"),
        *("breite", "breitengrad", "breedtegraad", "latitud", "latitudine", "latitude n/s"),
    ],
    "lon": [
        *("lon", "longitude", "lng", "long", "longitude e7", "lon deg", "longitude deg", "gps longitude"),
        *("location longitude", "länge", "längengrad", "lengtegraad", "longitud", "longitudine", "longitude e/w"),
    ],
    "north_south": ["n/s"],
    "east_west": ["e/w"],
    "accuracy": [
        *("accuracy", "accuracy m", "horizontal accuracy", "accuracy meters", "acc", "hacc", "precision"),
        *("genauigkeit", "nauwkeurigheid", "precisão"),
    ],
    "device": ["device", "device id", "device tag", "device name", "tracker id", "tid"],
}
REQUIRED = ("time", "lat", "lon")
_ZONE_IN_HEADING = re.compile(r"(?i)(?:utc|gmt)(?:\s*([-+])(\d\d?):?(\d\d)?)?")
_JSON_KEY = re.compile(r'[{,]\s*"\w+"\s*:')
_POSITION_WORD = re.compile(r"(?i)(?<![a-z])(lat|lon|lng|breite|breedtegraad)|(lat|long)itude")
_ROW_OF_POSITIONS = re.compile(r"\d[.,]\d{3,}\"?[,;\t] ?\"?-?\d+[.,]\d{3,}")


def recognises(entry: Entry) -> bool:
    if entry.is_workbook:
        return True
    start = entry.head_text[:8000]
    if _JSON_KEY.search(start) or entry.xml_root or start.count("\0") > 20 or start.count("\ufffd") > len(start) / 5:
        return False
    return bool(_POSITION_WORD.search(start) or _ROW_OF_POSITIONS.search(start))


def read(entry: Entry, reading: Reading) -> None:
    reading.format = None  # A table is ours only if it has the columns.
    tables = _tables(entry)
    reading.format = "xlsx" if entry.is_workbook else "csv"
    clocks: defaultdict[str, WallClock] = defaultdict(WallClock)
    example, cut_off = None, False
    try:
        for table in tables:
            fixes, local = _fixes_in(table)
            reading.skip(messages.OVERFULL_ROW, table.overfull.sum())
            for name, rows in table.groups("device", limits.MAX_DEVICES).items():
                device = reading.told_apart(name)
                own, is_local, is_overfull = fixes[rows], local[rows], table.overfull[rows]
                if is_local.any():
                    reading.remark = messages.LOCAL_TIMES
                    reading.add_fixes(clocks[device].settled(own[is_local]), device)
                reading.add_fixes(own[~(is_local | is_overfull)], device)
            example, cut_off = table if len(table) else example, table.cut_off
    finally:
        for device, clock in clocks.items():
            reading.add_fixes(clock.rest(), device)
    if example and not reading.fixes and reading.skipped[messages.NO_TIME]:
        line, value = example.lines[-1], text(example.texts("time")[-1], 40)
        raise AppError(
            f"No row has a readable date and time. Row {line} has “{value}”; write it like 2024-01-31 14:05."
        )
    if cut_off:
        raise AppError(messages.CUT_OFF)


def _tables(entry: Entry) -> Iterable["Table"]:
    from apps.ingestion.tables import csv_tables, table_read  # Arrow is slow to import and takes memory.

    if entry.is_workbook:
        return [table_read(entry.read(limits.MAX_TABLE_BYTES), COLUMNS, REQUIRED)]
    return csv_tables(entry.open, COLUMNS, REQUIRED)


def _fixes_in(table: "Table") -> tuple[Fixes, Any]:
    """And a mask of those whose time is still the wall clock at their position."""
    lat, lon = (table.numbers(name) / (1e7 if "e7" in table.headings[name].lower() else 1) for name in ("lat", "lon"))
    for degrees, column, negative in ((lat, "north_south", "S"), (lon, "east_west", "W")):
        if column in table:
            flipped = np.array([side.upper() == negative for side in table.texts(column)], dtype=bool)
            degrees[flipped] = -np.abs(degrees[flipped])
    moments = table.moments("time", date_column="date")
    time_s, local = moments.seconds, ~moments.zoned
    if zone := _ZONE_IN_HEADING.search(table.headings["time"]):
        sign, hours, minutes = zone.groups("0")
        time_s[local] -= (-1 if sign == "-" else 1) * (int(hours) * 3600 + int(minutes) * 60)
        local[:] = False
    local &= is_position(lat, lon) & (time_s >= EARLIEST_S) & (time_s <= latest_s() + 86_400)
    return Fixes(time_s, lat, lon, table.numbers("accuracy")), local
