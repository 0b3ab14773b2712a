"""The habits that a made-up person really has."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from apps.dashboard.demo.life.town import Town

EVERY_DAY = tuple(range(7))
_CLEAR_MIN = 60  # Between two habits, for the way there and back


@dataclass(frozen=True, slots=True)
class Habit:
    spots: tuple[str, ...]  # Several make a habit at a kind of place
    period: str  # daily, weekdays, weekly, fortnightly or monthly
    weekdays: tuple[int, ...]  # Monday is 0; empty for a day of the month
    start_min: float  # After local midnight
    length_min: float
    phase: int = 0  # Fortnightly: which of two weeks. Monthly: which such weekday, from 0, or the day of the month.
    company: tuple[str, ...] = ()
    after: str = ""  # The spot of the habit that this one follows in a chain
    first_day: date = date.min
    last_day: date = date.max

    def is_due(self, day: date) -> bool:
        if not self.first_day <= day <= self.last_day:
            return False
        if not self.weekdays:
            return day.day == self.phase
        if day.weekday() not in self.weekdays:
            return False
        if self.period == "fortnightly":
            return (day.toordinal() - 1) // 7 % 2 == self.phase
        return self.period != "monthly" or (day.day - 1) // 7 == self.phase


# Period, the share of lives that have it, and what it may be: spots, earliest and latest hour, minutes, company.
_KINDS = (
    ("daily", 1.0, ((("cafe", "cafe_2", "cafe_3"), 8, 10.5, 35, ()), (("newsagent",), 7.5, 9.5, 15, ()))),
    ("weekdays", 1.0, ((("club",), 12, 15, 100, ("friend",)), (("allotment",), 11, 16, 80, ()))),
    ("weekly", 1.0, ((("bakery",), 10, 15, 15, ()),)),
    ("weekly", 1.0, ((("market",), 9, 13, 50, ("daughter",)), (("supermarket",), 10, 17, 40, ("daughter",)))),
    ("weekly", 0.8, ((("church",), 9, 18, 65, ("friend",)), (("pub",), 17, 19.5, 80, ("son",)))),
    ("weekly", 0.5, ((("pool",), 10, 16, 60, ()), (("library",), 10, 16, 45, ()))),
    (
        "fortnightly",
        1.0,
        ((("family",), 12, 17, 150, ("daughter", "grandchild")), (("friend",), 13, 17, 90, ("friend",))),
    ),
    ("monthly", 1.0, ((("hairdresser",), 10, 16, 40, ()), (("bank",), 10, 15, 20, ()))),
)


def habits_draw(seed: int, town: Town) -> list[Habit]:
    """Seven to nine habits, of every period, that do not clash. The bakery leads on to the park."""
    rng = np.random.default_rng([seed, 2])
    habits: list[Habit] = []
    for period, share, options in _KINDS:
        if rng.random() >= share:
            continue
        spots, earliest_h, latest_h, length_min, company = options[rng.integers(len(options))]
        for _ in range(100):
            weekdays, phase = _days_draw(period, spots[0], rng)
            start_min = 5 * round(rng.uniform(earliest_h, latest_h) * 12)
            drawn = [Habit(spots, period, weekdays, start_min, length_min, phase, company)]
            if spots == ("bakery",):
                arrival_min = start_min + length_min + town.route("bakery", "park").duration_s / 60
                drawn.append(replace(drawn[0], spots=("park",), start_min=arrival_min, length_min=45, after="bakery"))
            if not any(_clash(new, old) for new in drawn for old in habits):
                habits += drawn
                break
    return habits


def _days_draw(period: str, spot: str, rng: np.random.Generator) -> tuple[tuple[int, ...], int]:
    if period == "daily":
        return EVERY_DAY, 0
    if period == "weekdays":
        return tuple(sorted(rng.choice(5, rng.choice([2, 3, 3, 5]), replace=False).tolist())), 0
    if spot == "bank":
        return (), int(rng.integers(1, 29))
    weekday = {"church": 6, "market": 5}.get(spot, int(rng.integers(7)))
    return (weekday,), int(rng.integers({"fortnightly": 2, "monthly": 4}.get(period, 1)))


def _clash(first: Habit, second: Habit) -> bool:
    share_a_day = set(first.weekdays or EVERY_DAY) & set(second.weekdays or EVERY_DAY)
    earlier, later = sorted((first, second), key=lambda habit: habit.start_min)
    return bool(share_a_day) and earlier.start_min + earlier.length_min + _CLEAR_MIN > later.start_min
