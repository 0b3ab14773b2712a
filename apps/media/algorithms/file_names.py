"""What a file's name says about when and how the picture was made."""

import re
from dataclasses import replace
from datetime import UTC
from pathlib import PureWindowsPath
from typing import Literal

from apps.media.algorithms.clock import Clock, read_clock

# Only a camera's picture shows that its owner was there at the time.
Origin = Literal["camera", "scan", "screenshot", "received", "portrait", "unknown"]

_DATE_AND_TIME = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<mark>[-_. ]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)"
    r"(?:(?:[-_T ]{0,3}|\s\w{1,3}\s|\s\w\s\w{2,6}\s)"  # "at", "um", "à", "a las"
    r"(?P<hour>\d\d|\d(?=\.))[-_.:h ]?(?P<minute>\d\d)[-_.:m ]?(?P<second>\d\d)(?:\d{3})?"
    r"(?:\s?(?P<half>[AP]M))?)?(?!\d)"
)
_RANDOM_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-|[0-9a-f]{24}|\d+_\d{12,}_", re.IGNORECASE)
_ORIGINS: list[tuple[Origin, re.Pattern[str]]] = [
    ("scan", re.compile(r"(?<![a-z])(photo|cam|ge)?scan(ned|ner|s)?(?![a-z])|fastfoto|photomyne|numérisation", re.I)),
    ("screenshot", re.compile(r"screen[ _-]?(shot|record)|bildschirmfoto|captur[ae] d|schermafbeelding", re.I)),
    ("received", re.compile(r"-WA\d{4}|^whatsapp|^signal-|^photo_\d{4}-|^FB_IMG|^received_|^viber|^telegram", re.I)),
    ("camera", re.compile(r"^(PXL|IMG|MVIMG|VID|PANO)_?\d{8}_?\d{6}|^\d{8}_\d{6}|BURST\d{14}", re.I)),
]


def base_name(name: str) -> str:
    return PureWindowsPath(name).name  # This flavour splits on both kinds of slash.


def origin_from_name(name: str) -> Origin:
    return next((origin for origin, pattern in _ORIGINS if pattern.search(base_name(name))), "unknown")


def clock_from_name(name: str) -> Clock | None:
    """Year-first dates only: 01-02-2024 could be either of two days."""
    name = base_name(name)
    if _RANDOM_ID.match(name):
        return None
    for match in _DATE_AND_TIME.finditer(name):
        day = "{year}-{month}-{day}".format_map(match.groupdict())
        at_time = match["hour"] and read_clock("{} {hour}:{minute}:{second}{half}".format(day, **match.groupdict("")))
        if clock := at_time or read_clock(day):
            in_utc = name.upper().startswith("PXL_") and not clock.day_only
            return replace(clock, value=clock.value.replace(tzinfo=UTC) if in_utc else clock.value, source="name")
    return None
