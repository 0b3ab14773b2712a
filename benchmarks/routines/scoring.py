"""Found routines against the habits that a generated life really has."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from apps.core.geo import distance_m
from apps.dashboard.demo.life import Habit, Life

SAME_PLACE_M = 100
SAME_TIME_MIN = 45
FEWEST_OBSERVED = 4


@dataclass(frozen=True, slots=True)
class Found:
    lat: float | None  # None for a kind of place
    lon: float | None
    place_type: str
    weekdays: tuple[int, ...]
    minute: float
    period: str = ""


@dataclass(slots=True)
class Score:
    """Three ways to count, each stricter than the one before.

    "any day": a routine is right if its place and time are, on a weekday of the habit; one such finds the habit.
    "all days": a habit is found only if those routines together give exactly its weekdays.
    "exact": one routine must give the habit's period and weekdays, and any other about it is wrong.
    """

    rule: Literal["any day", "all days", "exact"]
    right: int = 0
    wrong: int = 0
    recalled: int = 0
    missed: int = 0
    start_errors_min: list[float] = field(default_factory=list)

    @property
    def errors(self) -> int:
        return self.wrong + self.missed

    @property
    def precision(self) -> float:
        return self.right / max(self.right + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.recalled / max(self.recalled + self.missed, 1)

    def add(self, life: Life, routines: list[Found]) -> None:
        matched: dict[Habit, set[int]] = {}
        for routine in routines:
            habit = next((habit for habit in life.habits if self._matches(routine, habit, life)), None)
            if habit is None or (self.rule == "exact" and habit in matched):
                self.wrong += 1
                continue
            self.right += 1
            matched.setdefault(habit, set()).update(routine.weekdays)
            self.start_errors_min.append(abs(routine.minute - habit.start_min))
        seen = Counter(visit.habit for visit in life.visits if life.day_of(visit.start_s) not in life.silent_days)
        findable = {habit for habit in life.habits if seen[habit] >= FEWEST_OBSERVED}
        found = {habit for habit, days in matched.items() if self.rule == "any day" or days == set(habit.weekdays)}
        self.recalled += len(findable & found)
        self.missed += len(findable - found)

    def _matches(self, routine: Found, habit: Habit, life: Life) -> bool:
        if not is_about(routine, habit, life):
            return False
        if self.rule == "exact":
            same_reach = (routine.lat is None) == (len(habit.spots) > 1)
            return same_reach and (routine.period, routine.weekdays) == (habit.period, habit.weekdays)
        return not habit.weekdays or not set(routine.weekdays).isdisjoint(habit.weekdays)


def is_about(routine: Found, habit: Habit, life: Life) -> bool:
    """The same place or kind of place, at about the same time of day."""
    spots = [life.town.spots[key] for key in habit.spots]
    if routine.lat is None or routine.lon is None:
        there = routine.place_type == spots[0].type
    else:
        there = any(distance_m(routine.lat, routine.lon, spot.lat, spot.lon) <= SAME_PLACE_M for spot in spots)
    return there and abs(routine.minute - habit.start_min) <= SAME_TIME_MIN
