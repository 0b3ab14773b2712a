"""What each tracker app’s module takes and gives. Nothing may raise on a bad message: that would stall a phone."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from apps.core.fixes import Fixes
from apps.core.geo import is_position

_EARLIEST_S = 946_684_800 + 86_400  # Phones with a reset clock report 1970, 1980 or the first day of 2000.
_CLOCK_AHEAD_S = 86_400
_MILLISECONDS_FROM = 1e11


@dataclass(frozen=True, slots=True)
class Message:
    body: bytes
    query: Mapping[str, str]
    received_s: float

    def objects(self) -> list[dict[str, Any]]:
        """The body's JSON object, or the objects in its array."""
        try:
            content = json.loads(self.body)
        except (ValueError, RecursionError):
            return []
        return objects_in(content)


@dataclass(slots=True)
class Report:
    """What one message held."""

    received_s: float
    points: list[tuple[float, float, float, float]] = field(default_factory=list)
    ignored: int = 0
    encrypted: bool = False
    battery_percent: int | None = None
    battery_s: float = 0
    charging: bool = False

    def add(self, time: object, lat: object, lon: object, accuracy_m: object) -> None:
        time_s, position, accuracy = self._seconds(time), (number(lat), number(lon)), number(accuracy_m)
        if time_s is None or not is_position(*position):
            self.ignored += 1
        else:
            self.points.append((time_s, *position, accuracy if 0 < accuracy < 1e7 else math.nan))

    def note_battery(self, time: object, percent: float, *, charging: bool) -> None:
        """Keeps the latest reading. Zero is how apps write "unknown"; a phone at zero sends nothing."""
        time_s = self._seconds(time)
        if time_s is not None and 0 < percent <= 100 and time_s >= self.battery_s:
            self.battery_percent, self.battery_s, self.charging = round(percent), time_s, charging

    def fixes(self) -> Fixes:
        return Fixes.of(*zip(*self.points, strict=True)).tidy() if self.points else Fixes.empty()

    def _seconds(self, time: object) -> float | None:
        time_s = number(time)
        if math.isnan(time_s) and isinstance(time, str):
            time_s = _iso_seconds(time)
        elif time_s >= _MILLISECONDS_FROM:
            time_s /= 1000
        return time_s if _EARLIEST_S <= time_s <= self.received_s + _CLOCK_AHEAD_S else None


@dataclass(frozen=True, slots=True)
class Credential:
    url: str
    username: str
    secret: str


@dataclass(frozen=True, slots=True)
class Protocol:
    read: Callable[[Message], Report]
    # Takes the settings that wait for the phone, if the app can be sent any, and gives the JSON that means "stored".
    reply: Callable[[Mapping[str, Any]], Any]
    # The values that a person types into the app, by the names that `add_device` prints.
    values: Callable[[Credential], dict[str, str]]
    setup_link: Callable[[Credential], str] | None = None


def number(value: object) -> float:
    try:
        return float(value) if isinstance(value, str | float | int) and not isinstance(value, bool) else math.nan
    except (ValueError, OverflowError):
        return math.nan


def is_yes(value: object) -> bool:
    return f"{value}".lower() in ("true", "1")


def part(container: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return value if isinstance(value := container.get(key), dict) else {}


def objects_in(content: object) -> list[dict[str, Any]]:
    return [item for item in (content if isinstance(content, list) else [content]) if isinstance(item, dict)]


def _iso_seconds(text: str) -> float:
    # An unescaped "+" in a query string arrives as a space.
    text = text.replace(" ", "+") if "T" in text else text
    try:
        moment = datetime.fromisoformat(text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return math.nan
