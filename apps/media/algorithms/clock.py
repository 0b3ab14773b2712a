"""When a picture was taken: the readings that a file offers, and the one moment that follows from them."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal
from zoneinfo import ZoneInfo

Source = Literal["offset", "sidecar", "gps", "utc", "local", "name"]

EARLIEST_YEAR = 1826  # the first photograph
# What cameras and file formats count from. A clock that was never set shows one of these days.
_RESET_DAYS = {date(year, 1, 1) for year in (1900, 1904, 1970, 1980, 2000, 2001)} | {date(1969, 12, 31)}
_WRITTEN_TIME = re.compile(
    r"(?P<year>\d{4})[-:/. ]?(?P<month>\d\d?)[-:/. ]?(?P<day>\d\d?)"
    r"(?:[T:_ ]+(?P<hour>\d\d?)[-:.]? ?(?P<minute>\d\d?)(?:[-:.]? ?(?P<second>\d\d?))?(?:[.,]\d+)?"
    r" ?(?P<half>[AP]M)? ?(?P<offset>Z|UTC|[+-]\d\d:?\d\d)?|[: ]*)",
    re.IGNORECASE | re.ASCII,
)
_YEAR_LAST = re.compile(r"^(\d\d?)[-:/.](\d\d?)[-:/.](\d{4})(?!\d)", re.ASCII)
_QUARTER_HOUR_S = 900
_GPS_LAG_S = 300  # A GPS time further than this from a whole offset is a stale fix or a wrong clock.


@dataclass(frozen=True, slots=True)
class Moment:
    at: datetime  # in `zone`; noon if only the day is known
    zone: str
    precision: Literal["exact", "day"]
    source: Source


@dataclass(frozen=True, slots=True)
class Clock:
    """One reading. A naive `value` is wall-clock time, and means nothing until a zone is chosen."""

    value: datetime
    source: Source
    day_only: bool = False

    def moment(self, zone: str, *, zone_is_guess: bool = False) -> Moment:
        if self.value.tzinfo is None:
            at = self.value.replace(tzinfo=ZoneInfo(zone))
        else:
            at = self.value.astimezone(ZoneInfo(zone))
            if zone_is_guess and self.source in ("offset", "gps") and at.utcoffset() != self.value.utcoffset():
                # The camera was abroad, and its offset is all that is known of where.
                zone = _zone_with_offset(self.value) or zone
                at = self.value.astimezone(ZoneInfo(zone))
        return Moment(at, zone, "day" if self.day_only else "exact", self.source)


def _zone_with_offset(value: datetime) -> str | None:
    hours = (value.utcoffset() or timedelta()) / timedelta(hours=1)
    if hours.is_integer() and -12 <= hours <= 14:
        return f"Etc/GMT{-int(hours):+d}"  # These names have their sign reversed.
    zones = ("Asia/Kolkata", "Asia/Kathmandu", "Asia/Tehran", "Asia/Kabul", "Asia/Yangon", "Australia/Adelaide")
    matching = (
        zone
        for zone in (*zones, "America/St_Johns")
        if value.astimezone(ZoneInfo(zone)).utcoffset() == value.utcoffset()
    )
    return next(matching, None)


def is_believable(value: datetime) -> bool:
    latest = datetime.now(UTC).date() + timedelta(days=2)
    return value.year >= EARLIEST_YEAR and value.date() <= latest and value.date() not in _RESET_DAYS


def read_clock(text: object, offset: object = None) -> Clock | None:
    """A time however it is punctuated. Anything impossible or in doubt is no reading."""
    written = f"{text}".strip("\0 \t\r\n").split("\0")[0]
    match = _WRITTEN_TIME.fullmatch(_YEAR_LAST.sub(_year_first, written))
    if not match or (written.isdigit() and len(written) != 8):
        return None
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"].upper() == "PM" else 0)
    try:
        day = date(int(match["year"]), int(match["month"]), int(match["day"]))
        # Some Android cameras write the first hour of the day as 24.
        value = datetime.combine(day, time(0 if hour == 24 else hour, minute, 59 if second == 60 else second))
    except ValueError:
        return None
    if not is_believable(value):
        return None
    if match["hour"] is None:
        return Clock(value.replace(hour=12), "local", day_only=True)
    written_offset = f"{match['offset'] or offset}".strip("\0 ").upper()
    if written_offset in ("Z", "UTC"):
        return Clock(value.replace(tzinfo=UTC), "utc")
    if parts := re.fullmatch(r"([+-])(0?\d|1[0-4]):?([0-5]\d)", written_offset):
        shift = timedelta(hours=int(parts[2]), minutes=int(parts[3])) * (-1 if parts[1] == "-" else 1)
        return Clock(value.replace(tzinfo=timezone(shift)), "offset")
    return Clock(value, "local")


def _year_first(written: re.Match[str]) -> str:
    """Nothing, where the day and the month could be either way round."""
    month, day = sorted(map(int, written.group(1, 2)))
    return f"{written[3]}-{month}-{day}" if day > 12 or day == month else "?"


def with_offset_from(local: Clock, utc: datetime, source: Source) -> Clock | None:
    """The wall-clock reading with the offset that a UTC reading of the same moment implies, if it implies one."""
    ahead_s = (local.value.replace(tzinfo=UTC) - utc).total_seconds()
    offset_s = round(ahead_s / _QUARTER_HOUR_S) * _QUARTER_HOUR_S
    if not -12 * 3600 <= offset_s <= 14 * 3600 or abs(ahead_s - offset_s) > _GPS_LAG_S:
        return None
    return Clock(local.value.replace(tzinfo=timezone(timedelta(seconds=offset_s))), source)
