"""Overwrites the tags that say where a picture or recording was made. Its pixels, sound and other tags stay."""

import mmap
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from apps.media.algorithms.formats import MediaFormat

Patch = tuple[int, bytes]  # an offset, and what to write there

# Each pattern is long enough never to occur in compressed pixels by chance. A file can hold several pictures and a
# clip, as a phone's "motion photo" does, so all of it is searched.
_TIFF_HEADERS = {"<": re.compile(rb"II\*\x00"), ">": re.compile(rb"MM\x00\*")}
_XMP_PLACE = re.compile(
    rb":(?i:(?:GPS)?(?:Dest)?(?:Latitude|Longt?itude)|City|Sublocation|Location)(?:=[\"']|>)([^\"'<]{1,200})[\"'<]"
)
_ISO_6709 = re.compile(rb"[+-]\d{1,2}\.\d{3,15}[+-]\d{1,3}\.\d{3,15}(?:[+-]\d{1,5}\.?\d{0,9})?")
_LOCATION_BOX = re.compile(rb"loci(?<=\x00\x00\x00[\x20-\xff]loci)\x00\x00\x00\x00")
_GPS_POINTER = 0x8825
_GPS_COORDINATES = {2, 4, 6, 20, 22}  # latitude, longitude, altitude, and a destination's
_RATIONALS = {5, 10}
_PNG_TEXTS = {b"tEXt", b"zTXt", b"iTXt"}


def position_blank(file: IO[bytes], media_format: MediaFormat) -> None:
    """In place, and without changing the file's length, on which offsets within it rely."""
    file.flush()
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        patches = list(_png_patches(data) if media_format.name == "png" else _patches(data))
    for offset, blank in patches:
        file.seek(offset)
        file.write(blank)
    file.seek(0)


def _patches(data: Any) -> Iterator[Patch]:
    for order, header in _TIFF_HEADERS.items():
        for match in header.finditer(data):
            with suppress(struct.error):  # It only looked like a header.
                yield from _gps_patches(data, match.start(), order)
    for match in _XMP_PLACE.finditer(data):
        yield match.start(1), b" " * len(match[1])
    for match in _ISO_6709.finditer(data):
        yield match.start(), re.sub(rb"\d", b"0", match[0].replace(b"-", b"+"))
    for match in _LOCATION_BOX.finditer(data):
        yield match.start(), b"free".ljust(data[match.start() - 1] - 4, b"\0")


def _gps_patches(data: Any, start: int, order: str) -> Iterator[Patch]:
    def entries(offset: int) -> list[tuple[int, ...]]:
        [count] = struct.unpack_from(f"{order}H", data, start + offset)
        return list(struct.iter_unpack(f"{order}HHII", data[start + offset + 2 : start + offset + 2 + 12 * count]))

    [first] = struct.unpack_from(f"{order}I", data, start + 4)
    for tag, _, count, offset in entries(first):
        # No directory of GPS tags is longer, so a longer one is a broken pointer into the picture.
        if (tag, count) == (_GPS_POINTER, 1) and offset and len(gps := entries(offset)) <= 32:
            yield start + offset, bytes(2 + 12 * len(gps))
            for name, kind, parts, at in gps:
                if name in _GPS_COORDINATES and kind in _RATIONALS and parts <= 3 and start + at < len(data):
                    yield start + at, bytes(min(8 * parts, len(data) - start - at))


def _png_patches(data: Any) -> Iterator[Patch]:
    """Text chunks may be packed, so they are blanked whole. Each chunk ends in a checksum."""
    start = 8
    while (end := start + 8 + int.from_bytes(data[start : start + 4])) + 4 <= len(data):
        kind = data[start + 4 : start + 8]
        if kind == b"eXIf" or kind in _PNG_TEXTS:
            chunk = bytearray(data[start + 4 : end] if kind == b"eXIf" else b"blNk".ljust(end - start - 4, b"\0"))
            for offset, blank in list(_patches(chunk)):
                chunk[offset : offset + len(blank)] = blank
            yield start + 4, bytes(chunk) + zlib.crc32(chunk).to_bytes(4)
        start = end + 4
