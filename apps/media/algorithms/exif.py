"""Reads the time, the position and the kind of device from a picture's EXIF and XMP."""

import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from PIL import ExifTags, Image
from PIL.ExifTags import GPS, Base

from apps.core.errors import AppError
from apps.core.geo import is_position
from apps.media.algorithms.clock import Clock, read_clock
from apps.media.algorithms.file_names import Origin
from apps.media.algorithms.pictures import decoding, orientation_of, stored_exif
from apps.media.algorithms.readings import Readings

_SCANNER = re.compile(
    r"scan(?!dinav)|perfection|fastfoto|photomyne|silverfast|noritsu|plustek|opticfilm|\bsp-?[23]000\b|"
    r"officejet|deskjet|laserjet|\benvy\b|pixma|\b(mg|mp|mx|ts)\d{3,4} series|\b(mfc|dcp)-|\b(xp|et|wf)-\d{3,4}",
    re.IGNORECASE,
)
_SCANNER_FILE_SOURCES = (1, 2, b"\x01", b"\x02")  # film and print scanners
_XMP_TAKEN = re.compile(rb"(?:exif:DateTimeOriginal|photoshop:DateCreated)(?:=[\"']|>)([^\"'<]{8,40})")


def read_picture(image: Image.Image) -> Readings:
    exif = stored_exif(image)
    details, gps = _block(exif, ExifTags.IFD.Exif), _block(exif, ExifTags.IFD.GPSInfo)
    tags = {**exif, **details}
    xmp = image.info.get("xmp") or b""
    xmp = xmp if isinstance(xmp, bytes) else f"{xmp}".encode()
    origin = _origin(tags, xmp)
    width, height = image.size[::-1] if orientation_of(image) >= 5 else image.size
    return Readings(
        width, height, clock=_clock(tags, xmp, origin), gps_time=_gps_time(gps), position=_position(gps), origin=origin
    )


def _block(exif: Image.Exif, pointer: int) -> Mapping[int, Any]:
    try:
        with decoding():
            return exif.get_ifd(pointer)
    except AppError:
        return {}  # Broken tags do not spoil the picture.


def _origin(tags: Mapping[int, Any], xmp: bytes) -> Origin:
    device = " ".join(f"{tags.get(tag, '')}" for tag in (Base.Make, Base.Model, Base.Software))
    if _SCANNER.search(device) or tags.get(Base.FileSource) in _SCANNER_FILE_SOURCES:
        return "scan"
    if "Screenshot" in f"{tags.get(Base.UserComment)}" or b">Screenshot<" in xmp:
        return "screenshot"
    return "camera" if Base.DateTimeOriginal in tags or Base.Model in tags else "unknown"


def _clock(tags: Mapping[int, Any], xmp: bytes, origin: Origin) -> Clock | None:
    """Never `DateTime`: that is the last edit, which may be years later."""
    if clock := read_clock(tags.get(Base.DateTimeOriginal), tags.get(Base.OffsetTimeOriginal)):
        return clock
    if written := _XMP_TAKEN.search(xmp):
        return read_clock(written[1].decode("latin-1"))
    if origin == "camera":
        return read_clock(tags.get(Base.DateTimeDigitized), tags.get(Base.OffsetTimeDigitized))
    return None


def _sexagesimal(parts: Any) -> float | None:
    """Degrees or hours from one to three fractions. Unused minutes and seconds are sometimes written 0/0."""
    try:
        whole, *fractions = (float(part) for part in (parts if isinstance(parts, tuple) else (parts,)))
    except (TypeError, ValueError):
        return None
    total = abs(whole) + sum(part / 60**place for place, part in enumerate(fractions[:2], 1) if part >= 0)
    return math.copysign(total, whole) if math.isfinite(total) else None


def _position(gps: Mapping[int, Any]) -> tuple[float, float] | None:
    lat, lon = _sexagesimal(gps.get(GPS.GPSLatitude)), _sexagesimal(gps.get(GPS.GPSLongitude))
    if lat is None or lon is None or not is_position(lat, lon):
        return None
    south, west = "S" in f"{gps.get(GPS.GPSLatitudeRef)}".upper(), "W" in f"{gps.get(GPS.GPSLongitudeRef)}".upper()
    return -abs(lat) if south else lat, -abs(lon) if west else lon


def _gps_time(gps: Mapping[int, Any]) -> datetime | None:
    day, hours = read_clock(gps.get(GPS.GPSDateStamp)), _sexagesimal(gps.get(GPS.GPSTimeStamp))
    if day is None or hours is None or not 0 < hours <= 24:
        return None
    return day.value.replace(hour=0, minute=0, second=0, tzinfo=UTC) + timedelta(seconds=round(hours * 3600))
