"""What became of each day on which a habit was due."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from apps.routines.algorithms.pattern import Habit, nearest_each_day
from apps.routines.algorithms.timeline import DAY_MIN, UNKNOWN, Bools, Coverage, Ints, Timeline, day_of

_EVIDENCE_TIMES = 12
_ENDED_AFTER_DAYS = 35
_ENDED_AFTER_MISSES = 5
_JOURNEY_MIN = 20 * 60


class Outcome(IntEnum):
    """SILENT is any day that cannot be judged."""

    KEPT = 0
    OTHER_TIME = 1
    MISSED = 2
    SILENT = 3


@dataclass(frozen=True, slots=True)
class History:
    day: Ints
    outcome: Ints
    row: Ints  # The visit, or UNKNOWN

    @classmethod
    def empty(cls) -> Self:
        return cls(*np.empty((3, 0), dtype=np.int64))

    @property
    def judged_days(self) -> Ints:
        return self.day[self.outcome != Outcome.SILENT]

    @property
    def happened(self) -> Bools:
        """For each day that can be judged."""
        return self.outcome[self.outcome != Outcome.SILENT] != Outcome.MISSED

    @property
    def missed_in_a_row(self) -> int:
        return int(np.argmax(np.r_[self.happened[::-1], True]))

    @property
    def has_ended(self) -> bool:
        missed, days = self.missed_in_a_row, self.judged_days
        if missed < _ENDED_AFTER_MISSES or missed == len(days):
            return False
        return bool(days[-1] - days[-missed - 1] >= _ENDED_AFTER_DAYS)

    @property
    def evidence(self) -> tuple[int, int]:
        """Kept so many of the last so many times; for an ended habit, while it lasted."""
        happened = self.happened[: -self.missed_in_a_row] if self.has_ended else self.happened
        return int(happened[-_EVIDENCE_TIMES:].sum()), len(happened[-_EVIDENCE_TIMES:])


def history_of(habit: Habit, timeline: Timeline) -> History:
    visits = timeline.visits
    days = np.arange(habit.first_day, day_of(timeline.now) + 1)
    days = days[habit.schedule.is_due(days)]
    usual = np.full(len(days), habit.minute)
    if habit.earlier_minute is not None:
        usual[days < habit.shifted_day] = habit.earlier_minute

    own = np.flatnonzero(habit.subject.selects(visits) & np.isin(visits.day, days))
    row = np.full(len(days), UNKNOWN)
    for minute in np.unique(usual):
        rows = nearest_each_day(visits, own[usual[np.searchsorted(days, visits.day[own])] == minute], minute)
        row[np.searchsorted(days, visits.day[rows])] = rows
    went = row != UNKNOWN

    # A miss needs proof: no silence in or around the window that could hide the visit.
    clock = days * DAY_MIN + usual
    window_end = clock + habit.reach_min + min(habit.length_min, 60)
    watched = timeline.coverage.bridged(min(max(habit.length_min, 15), 45)).covers(clock - habit.reach_min, window_end)
    # Nor does anyone miss the market by being on holiday, or in hospital.
    outings = timeline.outings
    journeys = outings.end - outings.start > _JOURNEY_MIN
    away = Coverage(outings.start[journeys], outings.end[journeys]).covers(clock, clock)
    outcome = np.where(watched & ~away, Outcome.MISSED, Outcome.SILENT)
    if habit.subject.place == UNKNOWN:
        # A place whose type nobody has given yet may well be of this kind.
        untyped = visits[(visits.kind == UNKNOWN) & (np.abs(visits.minute - habit.minute) <= habit.reach_min)]
        outcome[np.isin(days, untyped.day)] = Outcome.SILENT
    on_time = np.abs(visits.minute[row[went]] - usual[went]) <= habit.reach_min
    outcome[went] = np.where(on_time, Outcome.KEPT, Outcome.OTHER_TIME)
    settled = went | (window_end <= timeline.now)
    return History(days[settled], outcome[settled], row[settled])
