"""A diary as arrays on the person's wall clock.

A clock value counts local minutes, so 9:30 stays 9:30 across a change to summer time. Days are date ordinals
and turn at 4:00, so that a late evening is not cut in two: 00:30 is minute 1470 of the day before.
"""

from dataclasses import dataclass, fields
from datetime import date, datetime, tzinfo
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from apps.core.geo import Floats

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

DAY_MIN = 1440
DAY_TURNS_MIN = 240
EPOCH_DAY = date(1970, 1, 1).toordinal()

# Values of `place` and `kind` that are no index.
UNKNOWN, LEAVING, RETURNING = -1, -2, -3


def clock_of(time_s: ArrayLike, zone: tzinfo) -> Floats:
    seconds = np.asarray(time_s, dtype=np.float64)
    days, inverse = np.unique(seconds // 86400, return_inverse=True)
    first_s, last_s = (_offsets_s(edge * 86400, zone)[inverse] for edge in (days, days + 1))
    # Asking the zone is slow, so single moments are looked up only on days when the clocks change.
    changing = first_s != last_s
    first_s[changing] = _offsets_s(seconds[changing], zone)
    return (seconds + first_s) / 60 + EPOCH_DAY * DAY_MIN


def _offsets_s(time_s: Floats, zone: tzinfo) -> Floats:
    offsets = [datetime.fromtimestamp(moment_s, zone).utcoffset() for moment_s in time_s.tolist()]
    return np.array([offset.total_seconds() if offset else 0.0 for offset in offsets])


def day_of(clock: ArrayLike) -> Any:
    return ((np.asarray(clock) - DAY_TURNS_MIN) // DAY_MIN).astype(np.int64)


def count(mask: ArrayLike) -> int:
    return int(np.count_nonzero(mask))


def weekday_of(day: Any) -> Any:
    return (day - 1) % 7


@dataclass(frozen=True, slots=True)
class Coverage:
    """When the phone was reporting: spans of the clock, in order."""

    start: Floats
    end: Floats

    @classmethod
    def of(cls, start: ArrayLike, end: ArrayLike, gap_min: float = 0) -> Self:
        """Join spans, or single moments, that are at most `gap_min` apart."""
        order = np.argsort(start)
        starts = np.asarray(start, dtype=np.float64)[order]
        ends = np.maximum.accumulate(np.asarray(end, dtype=np.float64)[order])
        if not len(starts):
            return cls(starts, ends)
        breaks = starts[1:] - ends[:-1] > gap_min
        return cls(starts[np.r_[True, breaks]], ends[np.r_[breaks, True]])

    def bridged(self, gap_min: float) -> Self:
        return self.of(self.start, self.end, gap_min)

    def before(self, clock: float) -> Self:
        begun = self.start < clock
        return type(self)(self.start[begun], np.minimum(self.end[begun], clock))

    def covers(self, start: ArrayLike, end: ArrayLike) -> Bools:
        return np.r_[-np.inf, self.end][np.searchsorted(self.start, start, side="right")] >= np.asarray(end)

    def minutes_within(self, start: ArrayLike, end: ArrayLike) -> Floats:
        if not len(self.start):
            return np.zeros(np.shape(start))
        edges = np.column_stack((self.start, self.end)).ravel()
        total = np.r_[0, np.repeat(np.cumsum(self.end - self.start), 2)[:-1]]
        return np.interp(np.asarray(end), edges, total) - np.interp(np.asarray(start), edges, total)


@dataclass(frozen=True, slots=True)
class Visits:
    """Stays away from home, and the moments of leaving it and returning to it, in order of time."""

    day: Ints
    minute: Floats
    length_min: Floats
    place: Ints
    kind: Ints  # The type of the place
    source: Ints  # The caller's own index of the stay
    timed: Bools  # False where the phone was silent just before, so the real start may be earlier

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, selection: Any) -> Self:
        return type(self)(*(getattr(self, column.name)[selection] for column in fields(self)))

    @property
    def clock(self) -> Floats:
        return self.day * DAY_MIN + self.minute


@dataclass(frozen=True, slots=True)
class Timeline:
    visits: Visits
    coverage: Coverage
    outings: Coverage  # From leaving home to coming back, or to the last news
    now: float

    def before(self, day: int) -> Self:
        """The days before this one. Visits keep their rows."""
        turn = day * DAY_MIN + DAY_TURNS_MIN
        visits = self.visits[: np.searchsorted(self.visits.day, day)]
        return type(self)(visits, self.coverage.before(turn), self.outings.before(turn), min(self.now, turn - 1))


_SHORTEST_OUTING_MIN = 10
_SURE_WITHIN_MIN = 30


def timeline_build(
    *, start: Floats, end: Floats, place: Ints, kind: Ints, at_home: Bools, coverage: Coverage, now: float
) -> Timeline:
    """From stays in any order, those at home included."""
    homes = np.flatnonzero(at_home)[np.argsort(start[at_home])]
    away = np.flatnonzero(~at_home)
    watched = coverage.bridged(_SURE_WITHIN_MIN)
    last_news = max(np.max(end, initial=0), np.max(coverage.end, initial=0))
    left, back = end[homes], np.r_[start[homes][1:], last_news][: len(homes)]
    # A hole between two stays at home is an outing only if something was seen in it.
    away_starts = np.sort(start[away])
    went = np.searchsorted(away_starts, back) > np.searchsorted(away_starts, left)
    went |= watched.minutes_within(left, back) >= np.maximum(_SHORTEST_OUTING_MIN, (back - left) / 2)
    came_back = went & (np.arange(len(homes)) < len(homes) - 1)

    leaving, returning = np.full(went.sum(), LEAVING), np.full(came_back.sum(), RETURNING)
    clock = np.r_[left[went], start[away], back[came_back]]
    day = day_of(clock)
    visits = Visits(
        day=day,
        minute=clock - day * DAY_MIN,
        length_min=np.r_[(back - left)[went], (end - start)[away], np.zeros(len(returning))],
        place=np.r_[leaving, place[away], returning],
        kind=np.r_[leaving, kind[away], returning],
        source=np.r_[homes[went], away, homes[np.flatnonzero(came_back) + 1]],
        timed=np.r_[
            watched.covers(left[went], left[went] + 1),
            watched.covers(start[away] - 1, start[away]) | ~watched.covers(end[away] - 1, end[away] - 1),
            watched.covers(back[came_back] - 1, back[came_back]),
        ],
    )
    return Timeline(visits[np.argsort(clock, kind="stable")], coverage, Coverage(left[went], back[went]), now)
