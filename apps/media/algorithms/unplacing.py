"""Overwrites the tags that say where a picture or recording was made. Its pixels, sound and other tags stay."""

import mmap
import re
import struct
import zlib
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from apps.media.algorithms.formats import MediaFormat

Patch = tuple[int, bytes]  # an offset, and what to write there

# Each pattern is long enough never to occur in compressed pixels by chance. A file can hold several pictures and a
# clip, as a phone's "motion photo" does, so all of it is searched.
_TIFF_HEADERS = {"<": re.compile(rb"II\*\x00"), ">": re.compile(rb"MM\x00\*")}
_XMP_VALUE = rb"(?:=[\"']|>)([^\"'<]{1,200})[\"'<]"
_XMP_COORDINATE = re.compile(rb":(?i:(?:GPS)?(?:Dest)?(?:Latitude|Longt?itude))" + _XMP_VALUE)
_XMP_PLACE_NAME = re.compile(rb":(?i:City|Sublocation|Location)" + _XMP_VALUE)
_ISO_6709 = re.compile(rb"[+-]\d{1,2}\.\d{3,15}[+-]\d{1,3}\.\d{3,15}(?:[+-]\d{1,5}\.?\d{0,9})?")
_LOCATION_BOX = re.compile(rb"loci(?<=\x00\x00\x00[\x20-\xff]loci)\x00\x00\x00\x00")
_GPS_POINTER = 0x8825
_GPS_COORDINATES = {2, 4, 6, 20, 22}  # latitude, longitude, altitude, and a destination's
_RATIONALS = {5, 10}
# These have no ISO 6709 tag, and their dark greys would pass for one.
_UNCOMPRESSED = {"bmp", "tiff", "avi", "wav"}
_PNG_TAGS = {b"eXIf", b"tEXt", b"zTXt", b"iTXt"}
# Text chunks in which the patterns above would miss a position: hexadecimal, packed, or named after one.
_PNG_OPAQUE = re.compile(rb"Raw profile type (?:exif|APP1|xmp)|XML:com\.adobe\.xmp\0(?!\0\0|<)|[^\0]*GPS")


def position_blank(file: IO[bytes], media_format: MediaFormat) -> None:
    """In place, and without changing the file's length, on which offsets within it rely."""
    file.flush()
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        # Beside coordinates, a place's name was looked up from them. Alone, it is a caption that someone typed.
        if patches := list(_coordinate_patches(data, media_format)):
            patches += _xmp_patches(data, _XMP_PLACE_NAME)
        if media_format.name == "png":
            patches = list(_png_patches(data, sorted(patches)))
    for offset, blank in patches:
        file.seek(offset)
        file.write(blank)
    file.seek(0)


def _coordinate_patches(data: Any, media_format: MediaFormat) -> Iterator[Patch]:
    for order, header in _TIFF_HEADERS.items():
        for match in header.finditer(data):
            with suppress(struct.error):  # It only looked like a header.
                yield from _gps_patches(data, match.start(), order)
    yield from _xmp_patches(data, _XMP_COORDINATE)
    if media_format.name in _UNCOMPRESSED:
        return
    for match in _ISO_6709.finditer(data):
        yield match.start(), re.sub(rb"\d", b"0", match[0].replace(b"-", b"+"))
    for match in _LOCATION_BOX.finditer(data):
        yield match.start(), b"free".ljust(data[match.start() - 1] - 4, b"\0")


def _xmp_patches(data: Any, tag: re.Pattern[bytes]) -> list[Patch]:
    return [(match.start(1), b" " * len(match[1])) for match in tag.finditer(data)]


def _gps_patches(data: Any, start: int, order: str) -> Iterator[Patch]:
    def entries(offset: int) -> list[tuple[int, ...]]:
        [count] = struct.unpack_from(f"{order}H", data, start + offset)
        return list(struct.iter_unpack(f"{order}HHII", data[start + offset + 2 : start + offset + 2 + 12 * count]))

    [first] = struct.unpack_from(f"{order}I", data, start + 4)
    for tag, _, count, offset in entries(first):
        # No directory of GPS tags is longer, so a longer one is a broken pointer into the picture.
        if (tag, count) == (_GPS_POINTER, 1) and offset and len(gps := entries(offset)) <= 32:
            if _GPS_COORDINATES & {entry[0] for entry in gps}:
                yield start + offset, bytes(2 + 12 * len(gps))
            for name, kind, parts, at in gps:
                if name in _GPS_COORDINATES and kind in _RATIONALS and parts <= 3 and start + at < len(data):
                    yield start + at, bytes(min(8 * parts, len(data) - start - at))


def _png_patches(data: Any, patches: list[Patch]) -> Iterator[Patch]:
    """Whole chunks of tags, since each ends in a checksum."""
    start = 8
    while (end := start + 8 + int.from_bytes(data[start : start + 4])) + 4 <= len(data):
        if (kind := data[start + 4 : start + 8]) in _PNG_TAGS:
            chunk = bytearray(data[start + 4 : end])
            for offset, blank in patches[bisect(patches, (start + 8,)) : bisect(patches, (end,))]:
                if offset + len(blank) <= end:
                    chunk[offset - start - 4 : offset - start - 4 + len(blank)] = blank
            if kind != b"eXIf" and _PNG_OPAQUE.match(chunk, 4):
                chunk = bytearray(b"blNk".ljust(len(chunk), b"\0"))
            yield start + 4, bytes(chunk) + zlib.crc32(chunk).to_bytes(4)
        start = end + 4
