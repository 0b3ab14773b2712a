"""A habit: what is visited, on which days, at what time."""

from dataclasses import dataclass, field

import numpy as np

from apps.core.geo import Floats
from apps.routines.algorithms.schedule import Schedule
from apps.routines.algorithms.timeline import UNKNOWN, Bools, Ints, Visits


@dataclass(frozen=True, slots=True)
class Subject:
    """One place, or any place of one kind. Leaving home and returning are places here."""

    place: int = UNKNOWN
    kind: int = UNKNOWN

    @property
    def is_home(self) -> bool:
        return self.place < UNKNOWN

    def selects(self, visits: Visits) -> Bools:
        return visits.kind == self.kind if self.place == UNKNOWN else visits.place == self.place


@dataclass(frozen=True, slots=True)
class Habit:
    subject: Subject
    schedule: Schedule
    minute: float
    spread_min: float  # A standard deviation
    length_min: float
    first_day: int
    rows: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))  # Its visits in the timeline
    surprise: float = 0.0
    shifted_day: int = 0  # Since when it has had its present time
    earlier_minute: float | None = None
    rules: tuple[str, ...] = ()

    @property
    def reach_min(self) -> float:
        return reach_min(self.spread_min)


def reach_min(spread_min: float) -> float:
    """How far from the usual time a visit still belongs to the habit."""
    return min(max(3 * spread_min, 60), 100)


def spread_min(minutes: Floats) -> float:
    # Two imagined visits, 20 minutes out, keep a few lucky ones from promising punctuality.
    return float(np.sqrt((minutes.var() * len(minutes) + 2 * 20**2) / (len(minutes) + 1)))


def nearest_each_day(visits: Visits, rows: Ints, minute: float) -> Ints:
    """Of these rows, the one on each day that starts closest to the minute."""
    ranked = rows[np.lexsort((np.abs(visits.minute[rows] - minute), visits.day[rows]))]
    return ranked[np.unique(visits.day[ranked], return_index=True)[1]]
