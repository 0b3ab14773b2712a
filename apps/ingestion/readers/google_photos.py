"""The JSON file that Google Photos Takeout puts beside each picture."""

from typing import Any

from apps.core.geo import is_position
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Sidecar
from apps.ingestion.readers.streams import json_items
from apps.ingestion.readers.values import dig, items, latest_s, number, text

_YEAR_1850_S = -3_786_825_600
_ALBUM_KEYS = {
    *("title", "description", "access", "date", "timestamp", "formatted", "location"),
    *("geoData", "latitude", "longitude", "altitude", "latitudeSpan", "longitudeSpan"),
}


def recognises(entry: Entry) -> bool:
    return "photoTakenTime" in entry.json_keys


def read(entry: Entry, reading: Reading) -> None:
    for _, data in json_items(entry, ""):
        taken_s = number(dig(data, "photoTakenTime", "timestamp"))
        lat, lon = coordinates(dig(data, "geoData"), dig(data, "geoDataExif"))
        reading.sidecar = Sidecar(
            title=text(dig(data, "title"), 255),
            taken_s=taken_s if taken_s and _YEAR_1850_S < taken_s < latest_s() else None,
            is_upload_time=taken_s == number(dig(data, "creationTime", "timestamp")),
            lat=lat,
            lon=lon,
            description=text(dig(data, "description"), 2000),
            people=names(dig(data, "people")),
            trashed=dig(data, "trashed") is True,
            by_someone_else=any(
                dig(data, "googlePhotosOrigin", origin) is not None
                for origin in ("fromPartnerSharing", "fromSharedAlbum")
            ),
        )


def coordinates(*candidates: Any) -> tuple[float, float] | tuple[None, None]:
    """The first real position among objects with `latitude` and `longitude`."""
    for candidate in candidates:
        lat, lon = number(dig(candidate, "latitude")), number(dig(candidate, "longitude"))
        if is_position(lat, lon):
            return lat, lon
    return None, None


def names(people: Any) -> tuple[str, ...]:
    return tuple(filter(None, (text(dig(person, "name") or person) for person in items(people))))


def recognises_album(entry: Entry) -> bool:
    return "albumData" in entry.json_keys or (
        "title" in entry.json_keys and entry.json_keys <= _ALBUM_KEYS and entry.head_text.startswith("{")
    )


def read_album(entry: Entry, reading: Reading) -> None:
    """An album's title says nothing of when or where; recognising it keeps it out of the list of problems."""
