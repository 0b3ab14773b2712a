"""GeoLife .plt: six lines of header, then latitude, longitude, three unused values, and the date and time in UTC."""

import io
import re

from apps.core.errors import AppError
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.values import instant

_POINT = re.compile(r"\s*(-?[\d.]+),(-?[\d.]+),[^,]*,[^,]*,[^,]*,(\d{4}-\d\d-\d\d),(\d\d:\d\d:\d\d)\s*")
_HEADER_LINES = 6


def recognises(entry: Entry) -> bool:
    return entry.head_text.lower().startswith("geolife trajectory")


def read(entry: Entry, reading: Reading) -> None:
    with io.TextIOWrapper(entry.open(), entry.encoding, "replace") as stream:
        lines = filter(str.strip, iter(lambda: stream.readline(limits.MB), ""))
        for index, line in enumerate(lines):
            if point := _POINT.fullmatch(line):
                reading.add_point(instant(f"{point[3]}T{point[4]}"), point[1], point[2])
            elif index >= _HEADER_LINES:
                reading.skip(messages.UNREADABLE)
                if not line.endswith("\n"):
                    raise AppError(messages.CUT_OFF)
