"""The parts of the day as spans of real time, so that a screen needs no calendar of its own."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

_STARTS = ((0, "small_hours"), (6, "morning"), (12, "afternoon"), (18, "evening"), (22, "night"))


@dataclass(frozen=True, slots=True)
class DayPart:
    day: date
    name: str
    start: datetime
    end: datetime

    @property
    def is_dark(self) -> bool:
        return self.name in ("small_hours", "night")


def moment(day: date, clock: time, zone: ZoneInfo) -> datetime:
    """In UTC, because sums and comparisons of local times go wrong when the clocks change."""
    return datetime.combine(day, clock, zone).astimezone(UTC)


def day_parts(first: date, days: int, zone: ZoneInfo) -> list[DayPart]:
    dates = [first + timedelta(days=offset) for offset in range(days + 1)]
    edges = [(day, name, moment(day, time(hour), zone)) for day in dates for hour, name in _STARTS]
    return [DayPart(*edge, following[2]) for edge, following in pairwise(edges)][: days * len(_STARTS)]
