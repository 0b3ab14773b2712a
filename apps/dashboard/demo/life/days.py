"""Living the days: habits kept and skipped, outings on a whim, and the stays and trips that result."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from apps.dashboard.demo.life.habits import Habit, habits_draw
from apps.dashboard.demo.life.town import Route, Spot, Town, town_build

COMPANY = ("daughter", "son", "grandchild", "friend")
_SHORTEST_STAY_S = 480
_SHORTEST_REST_S = 900  # With less time than this at home, they go straight on
_WHIM_CLEAR_S = 2400


@dataclass(frozen=True, slots=True)
class Visit:
    """An intention. Clashes can move it a little; the Stay is what happened."""

    spot: str
    start_s: float
    end_s: float
    habit: Habit | None = None
    company: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Stay:
    spot: Spot
    start_s: float
    end_s: float
    habit: Habit | None = None
    company: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Trip:
    start_s: float
    end_s: float
    route: Route


@dataclass(slots=True)
class Life:
    seed: int
    town: Town
    zone: ZoneInfo
    days: list[date]
    habits: list[Habit]
    silent_days: set[date]  # Life went on, but the phone said nothing
    skipped: list[tuple[Habit, date]] = field(default_factory=list)
    stays: list[Stay] = field(default_factory=list)  # In order, home included; trips[i] follows stays[i]
    trips: list[Trip] = field(default_factory=list)

    def clock_s(self, day: date, minutes: float = 0) -> float:
        return (datetime.combine(day, time(), self.zone) + timedelta(minutes=minutes)).timestamp()

    def day_of(self, time_s: float) -> date:
        return datetime.fromtimestamp(time_s, self.zone).date()

    @property
    def visits(self) -> list[Stay]:
        """The stays away from home."""
        return [stay for stay in self.stays if stay.spot.key != "home"]


def life_generate(
    seed: int,
    *,
    days: int = 56,
    first_day: date = date(2025, 3, 3),
    zone: str = "Europe/London",
    town: Town | None = None,
    habits: Sequence[Habit] | None = None,
    skipped_share: float = 0.2,
    jitter_min: float = 20,
    silent_share: float = 0.15,
    outings_per_week: float = 4,
    extra: Sequence[Visit] = (),
) -> Life:
    """`habits=[]` gives an irregular life. Jitter is a standard deviation. `extra` visits always happen."""
    town = town or town_build(seed)
    rng = np.random.default_rng([seed, 3])
    dates = [first_day + timedelta(days=offset) for offset in range(days)]
    silent_days = {day for day in dates if rng.random() < silent_share}
    own_habits = habits_draw(seed, town) if habits is None else list(habits)
    life = Life(seed, town, ZoneInfo(zone), dates, own_habits, silent_days)

    # Even whims have favourites: the nth most liked place is chosen 1/n as often as the first.
    liked = rng.permutation([key for key in town.spots if key != "home"]).tolist()
    liking = 1 / np.arange(1, len(liked) + 1)
    visits = list(extra)
    for day in dates:
        planned = _habits_keep(life, day, rng, skipped_share, jitter_min)
        for choice in rng.choice(len(liked), rng.poisson(outings_per_week / 7), p=liking / liking.sum()):
            planned += _whim(life, day, liked[choice], planned, rng)
        visits += [visit for visit in planned if not any(_overlap(visit, fixed, 0) for fixed in extra)]
    _live(life, sorted(visits, key=lambda visit: visit.start_s))
    return life


def _habits_keep(life: Life, day: date, rng: np.random.Generator, skipped: float, jitter_min: float) -> list[Visit]:
    visits = []
    late_min: dict[str, float] = {}
    for habit in life.habits:
        if not habit.is_due(day):
            continue
        # The links of a chain run late together.
        late = late_min[habit.spots[0]] = late_min.get(habit.after, rng.normal(0, jitter_min))
        if rng.random() < skipped:
            life.skipped.append((habit, day))
            continue
        start_s = life.clock_s(day, habit.start_min + late)
        end_s = start_s + 60 * habit.length_min * rng.lognormal(0, 0.2)
        company = habit.company if rng.random() < 0.85 else ()
        visits.append(Visit(habit.spots[rng.integers(len(habit.spots))], start_s, end_s, habit, company))
    return visits


def _whim(life: Life, day: date, spot: str, planned: list[Visit], rng: np.random.Generator) -> list[Visit]:
    company = (COMPANY[rng.integers(len(COMPANY))],) if rng.random() < 0.4 else ()
    for _ in range(5):
        start_s = life.clock_s(day, rng.uniform(8.5, 19) * 60)
        visit = Visit(spot, start_s, start_s + 60 * rng.uniform(15, 90), None, company)
        if not any(_overlap(visit, other, _WHIM_CLEAR_S) for other in planned):
            return [visit]
    return []


def _overlap(first: Visit, second: Visit, margin_s: float) -> bool:
    return first.start_s - margin_s < second.end_s and second.start_s - margin_s < first.end_s


def _live(life: Life, visits: list[Visit]) -> None:
    town = life.town
    end_s = life.clock_s(life.days[-1] + timedelta(days=1))
    life.stays.append(Stay(town.spots["home"], life.clock_s(life.days[0]), end_s))
    for visit in visits:
        here = life.stays[-1]
        if here.spot.key != "home":
            home_s = here.end_s + town.route(here.spot.key, "home").duration_s
            if home_s + _SHORTEST_REST_S + town.route("home", visit.spot).duration_s < visit.start_s:
                _go(life, Visit("home", home_s, end_s))
        _go(life, visit)
    if (last := life.stays[-1]).spot.key != "home":
        _go(life, Visit("home", last.end_s + town.route(last.spot.key, "home").duration_s, end_s))


def _go(life: Life, visit: Visit) -> None:
    here = life.stays[-1]
    if here.spot.key == visit.spot:
        life.stays[-1] = replace(here, end_s=max(here.end_s, visit.end_s), habit=here.habit or visit.habit)
        return
    route = life.town.route(here.spot.key, visit.spot)
    leave_s = max(visit.start_s - route.duration_s, here.start_s + _SHORTEST_STAY_S)
    arrive_s = leave_s + route.duration_s
    life.stays[-1] = replace(here, end_s=leave_s)
    life.trips.append(Trip(leave_s, arrive_s, route))
    end_s = max(visit.end_s, arrive_s + _SHORTEST_STAY_S)
    life.stays.append(Stay(life.town.spots[visit.spot], arrive_s, end_s, visit.habit, visit.company))
