"""Tells photos, video and audio apart by their first bytes. Only formats that cannot carry a script are known."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal["photo", "video", "audio"]
HEAD_BYTES = 512


@dataclass(frozen=True, slots=True)
class MediaFormat:
    name: str
    kind: Kind
    content_type: str
    extension: str
    decoder: str  # Pillow's or FFmpeg's name for it; neither library is allowed to guess


# The first match wins. A container marked as video may turn out to hold only sound.
_SIGNATURES = [
    (re.compile(pattern, re.DOTALL), media_format)
    for pattern, media_format in [
        (rb"\xff\xd8\xff", MediaFormat("jpeg", "photo", "image/jpeg", "jpg", "JPEG")),
        (rb"\x89PNG\r\n\x1a\n", MediaFormat("png", "photo", "image/png", "png", "PNG")),
        (rb"GIF8[79]a", MediaFormat("gif", "photo", "image/gif", "gif", "GIF")),
        (rb"RIFF....WEBP", MediaFormat("webp", "photo", "image/webp", "webp", "WEBP")),
        (rb"II\*\x00|MM\x00\*", MediaFormat("tiff", "photo", "image/tiff", "tif", "TIFF")),
        (rb"BM....\x00{4}....[\x0c\x28\x38\x6c\x7c]\x00{3}", MediaFormat("bmp", "photo", "image/bmp", "bmp", "BMP")),
        (rb"....ftyp(avi[fs]|mif1.{4,20}avif)", MediaFormat("avif", "photo", "image/avif", "avif", "AVIF")),
        (rb"....ftyp(he[iv][cxms]|m[is]f1)", MediaFormat("heic", "photo", "image/heic", "heic", "HEIF")),
        (rb"....ftypM4[AB] ", MediaFormat("m4a", "audio", "audio/mp4", "m4a", "mov")),
        (rb"....(ftypqt  |moov|wide....mdat)", MediaFormat("mov", "video", "video/quicktime", "mov", "mov")),
        (rb"....ftyp3g", MediaFormat("3gp", "video", "video/3gpp", "3gp", "mov")),
        (rb"....ftyp(?!crx )", MediaFormat("mp4", "video", "video/mp4", "mp4", "mov")),
        (rb"\x1a\x45\xdf\xa3", MediaFormat("webm", "video", "video/webm", "webm", "matroska")),
        (rb"RIFF....AVI ", MediaFormat("avi", "video", "video/x-msvideo", "avi", "avi")),
        (rb"\x00\x00\x01\xba", MediaFormat("mpeg", "video", "video/mpeg", "mpg", "mpeg")),
        (rb"RIFF....WAVE", MediaFormat("wav", "audio", "audio/wav", "wav", "wav")),
        (rb"OggS\x00", MediaFormat("ogg", "audio", "audio/ogg", "ogg", "ogg")),
        (rb"fLaC", MediaFormat("flac", "audio", "audio/flac", "flac", "flac")),
        (rb"#!AMR", MediaFormat("amr", "audio", "audio/amr", "amr", "amr")),
        (rb"\xff[\xf1\xf9]", MediaFormat("aac", "audio", "audio/aac", "aac", "aac")),
        # Layer III frames only: FF FE, a layer I frame, is also how UTF-16 text begins.
        (rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]", MediaFormat("mp3", "audio", "audio/mpeg", "mp3", "mp3")),
    ]
]
FORMATS = {media_format.name: media_format for _, media_format in _SIGNATURES}


def sniff(head: bytes) -> MediaFormat | None:
    """The format that a file's first `HEAD_BYTES` announce, if it is media."""
    return next((media_format for pattern, media_format in _SIGNATURES if pattern.match(head)), None)
