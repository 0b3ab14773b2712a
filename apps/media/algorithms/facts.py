"""Everything that one photo, video or sound file tells: the one entry point for reading media."""

import io
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import IO

from apps.core.errors import AppError
from apps.core.geo import is_position
from apps.core.zones import zone_at
from apps.media.algorithms.clock import Clock, Moment, is_believable, with_offset_from
from apps.media.algorithms.file_names import Origin, clock_from_name, origin_from_name
from apps.media.algorithms.formats import HEAD_BYTES, MediaFormat, sniff
from apps.media.algorithms.limits import MAX_PHOTO_BYTES, MAX_RECORDING_BYTES
from apps.media.algorithms.readings import Readings

# A scanner's date counts only if someone has set it back to before there were home scanners.
_FIRST_SCANNING_YEAR = 1996


@dataclass(frozen=True, slots=True)
class Hints:
    """What is known from outside the file, such as a Google Photos sidecar."""

    taken_at: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class MediaFacts:
    format: MediaFormat
    size_bytes: int
    width: int | None
    height: int | None
    duration_s: float | None
    lat: float | None
    lon: float | None
    origin: Origin
    clock: Clock | None

    def moment(self, default_zone: str) -> Moment | None:
        """When it was taken, in the zone of its position if it has one. None if it is undated."""
        if self.clock is None:
            return None
        return self.clock.moment(zone_at(self.lat, self.lon, default_zone), zone_is_guess=self.lat is None)


def read_facts(file: IO[bytes], name: str, hints: Hints | None = None) -> MediaFacts:
    """Raises AppError if the file is not media, is damaged, or is past a limit."""
    hints = hints or Hints()
    size_bytes = file.seek(0, io.SEEK_END)
    file.seek(0)
    media_format = sniff(file.read(HEAD_BYTES))
    if media_format is None:
        raise AppError("This is not a photo, a video or a sound recording." if size_bytes else "This file is empty.")
    limit = MAX_PHOTO_BYTES if media_format.kind == "photo" else MAX_RECORDING_BYTES
    if size_bytes > limit:
        raise AppError(f"This file is larger than {limit // 2**20:,} MB. Save a smaller copy and add that.")
    readings = _read(file, media_format)
    file.seek(0)
    if media_format.kind == "video" and readings.width is None:
        media_format = replace(media_format, kind="audio")

    origin = hints.origin or _origin(readings.origin, origin_from_name(name))
    clock, position = _best_clock(readings, clock_from_name(name), hints.taken_at), readings.position
    if hints.lat is not None and hints.lon is not None and is_position(hints.lat, hints.lon):
        position = hints.lat, hints.lon  # A sidecar holds the owner's corrections.
    if origin == "scan" and not (clock and clock.value.year < _FIRST_SCANNING_YEAR):
        clock = position = None  # They tell where and when the print was scanned.
    lat, lon = position or (None, None)
    size = readings.width, readings.height
    return MediaFacts(media_format, size_bytes, *size, readings.duration_s, lat, lon, origin, clock)


def _read(file: IO[bytes], media_format: MediaFormat) -> Readings:
    # Pillow and FFmpeg are slow to load, and most processes need neither.
    if media_format.kind != "photo":
        from apps.media.algorithms.recordings import read_recording

        return read_recording(file, media_format)
    from apps.media.algorithms import exif, pictures

    readings = exif.read_picture(pictures.open_picture(file, media_format))
    pictures.check_whole(file, media_format)
    return readings


def _origin(inside: Origin, named: Origin) -> Origin:
    return named if inside == "unknown" or (inside == "camera" and named != "unknown") else inside


def _best_clock(readings: Readings, named: Clock | None, sidecar: datetime | None) -> Clock | None:
    own = readings.clock
    if sidecar and is_believable(sidecar):
        # A sidecar that is days away from the camera's clock is the owner's correction.
        agrees = own and own.source == "offset" and abs((own.value - sidecar).total_seconds()) < 86_400
        return own if agrees else Clock(sidecar.astimezone(UTC), "sidecar")
    if own and own.value.tzinfo is None and not own.day_only and readings.gps_time:
        return with_offset_from(own, readings.gps_time, "gps") or own
    if own is None and readings.gps_time:
        return Clock(readings.gps_time, "utc")
    return own or named
