"""CSV and xlsx with columns for time, latitude and longitude."""

import re

import numpy as np

from apps.core.errors import AppError
from apps.core.fixes import Fixes
from apps.core.geo import is_position
from apps.ingestion.algorithms.local_time import instants_of
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.values import EARLIEST_S, latest_s, text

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
    from apps.ingestion.tables import table_read  # Arrow is slow to import and takes memory.

    reading.format = None  # A table is ours only if it has the columns.
    table = table_read(entry.read(limits.MAX_TABLE_BYTES), COLUMNS, required=("time", "lat", "lon"))
    reading.format = "xlsx" if entry.is_workbook else "csv"
    lat, lon = (table.numbers(name) / (1e7 if "e7" in table.headings[name].lower() else 1) for name in ("lat", "lon"))
    for degrees, column, negative in ((lat, "north_south", "S"), (lon, "east_west", "W")):
        if column in table:
            flipped = np.array([side.upper() == negative for side in table.texts(column)], dtype=bool)
            degrees[flipped] = -np.abs(degrees[flipped])
    moments = table.moments("time", date_column="date")
    time_s = moments.seconds
    if not re.search(r"(?i)(utc|gmt)(?!\s*[-+])", table.headings["time"]):
        local = ~moments.zoned & is_position(lat, lon) & (time_s >= EARLIEST_S) & (time_s <= latest_s() + 86_400)
        if local.any():
            time_s[local] = _instants(time_s[local], lat[local], lon[local], table.headings["time"], reading)
    fixes = Fixes(time_s, lat, lon, table.numbers("accuracy"))
    reading.skip(messages.OVERFULL_ROW, table.overfull.sum())
    for device, rows in table.groups("device", limits.MAX_DEVICES).items():
        reading.add_fixes(fixes[rows][~table.overfull[rows]] if table.overfull.any() else fixes[rows], device)
    if not reading.fixes and reading.skipped[messages.NO_TIME]:
        line, value = table.lines[-1], text(table.texts("time")[-1], 40)
        raise AppError(
            f"No row has a readable date and time. Row {line} has “{value}”; write it like 2024-01-31 14:05."
        )
    if table.cut_off:
        raise AppError(messages.CUT_OFF)


def _instants(wall_s: np.ndarray, lat: np.ndarray, lon: np.ndarray, heading: str, reading: Reading) -> np.ndarray:
    if offset := re.search(r"(?i)(?:utc|gmt)\s*([-+])(\d\d?):?(\d\d)?", heading):
        return wall_s - int(offset[1] + "1") * (int(offset[2]) * 3600 + int(offset[3] or 0) * 60)
    reading.remark = messages.LOCAL_TIMES
    return instants_of(wall_s, lat, lon)
