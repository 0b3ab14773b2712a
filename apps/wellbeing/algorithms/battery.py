"""Predicts what each assignment of reporting intervals to contexts would cost and miss (Janko and Luštrek, 2016).

The phone uses the interval assigned to the context it last seemed to be in. One step of the Markov chain is one fix,
and its state is (true context, setting). Steps differ in length, so the steady state is weighted by their intervals.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import Floats, distance_m
from apps.events.algorithms.stays import detect_stays
from apps.ingestion.live.pace import (
    CONTEXTS,
    HOME,
    HOME_WITHIN_M,
    STAYING,
    VEHICLE,
    VEHICLE_ABOVE_M_S,
    WALKING,
    context_of,
)
from apps.wellbeing.algorithms.motion import runs

INTERVALS_MIN = (1, 2, 5, 10, 20)
MINUTES_A_DAY = 1440
MAX_SILENCE_S = 180  # A trip recorded more thinly than this cannot be thinned.
VAGUE_M = 200
KINDS = len(CONTEXTS)
ENDING_WITHIN_MIN = (3, 10, 20)
PHASES = KINDS * (len(ENDING_WITHIN_MIN) + 1)


@dataclass(frozen=True, slots=True)
class Minutes:
    """A trace minute by minute. Minutes of which nothing is known are cut out."""

    context: Any
    lat: Floats
    lon: Floats
    from_home_m: Floats
    unbroken: Any  # Equal for minutes that have no cut between them.

    @classmethod
    def of(cls, fixes: Fixes, home: tuple[float, float]) -> Self:
        fixes = fixes[~(fixes.accuracy_m > VAGUE_M)].tidy()
        if len(fixes) < 2:
            return cls(*(np.zeros(0, dtype=int) for _ in range(5)))
        time_s = np.arange(fixes.time_s[0], fixes.time_s[-1], 60)
        before = np.searchsorted(fixes.time_s, time_s, side="right") - 1
        known = np.diff(fixes.time_s)[before] <= MAX_SILENCE_S
        lat = np.interp(time_s, fixes.time_s, fixes.lat)
        lon = np.interp(time_s, fixes.time_s, np.unwrap(fixes.lon, period=360))
        ahead, behind = (np.clip(np.arange(len(lat)) + shift, 0, len(lat) - 1) for shift in (2, -2))
        driving = distance_m(lat[ahead], lon[ahead], lat[behind], lon[behind]) > VEHICLE_ABOVE_M_S * 240
        context = np.where(driving, VEHICLE, WALKING)
        for stay in detect_stays(fixes):
            during = slice(*np.searchsorted(time_s, (stay.start_s, stay.end_s)))
            context[during] = HOME if distance_m(stay.lat, stay.lon, *home) < HOME_WITHIN_M else STAYING
            lat[during], lon[during] = np.where(known[during], (lat[during], lon[during]), [[stay.lat], [stay.lon]])
            known[during] = True
        return cls(context[known], lat[known], lon[known], distance_m(lat, lon, *home)[known], np.cumsum(~known)[known])

    def __len__(self) -> int:
        return len(self.context)

    def phases(self) -> Any:
        """Each context split by how soon it ends. Walks and visits have typical lengths, which a chain would forget."""
        starts, stops = runs(self.context)
        left_min = np.repeat(stops, stops - starts) - np.arange(len(self))
        return self.context + KINDS * np.searchsorted(ENDING_WITHIN_MIN, left_min)

    def seen(self, previous: Any, now: Any) -> Any:
        """The context that two fixes suggest. Across a cut there is only the second."""
        moved_m = distance_m(self.lat[previous], self.lon[previous], self.lat[now], self.lon[now])
        moved_m = np.where(self.unbroken[previous] == self.unbroken[now], moved_m, 0)
        return context_of(moved_m, 60 * (now - previous), self.from_home_m[now])


@dataclass(frozen=True, slots=True)
class Outcome:
    intervals_min: tuple[int, ...]  # in the order of CONTEXTS
    fixes_a_day: float
    error: float  # The share of all time that is put in the wrong context.
    outing_error: float  # The same, of the time away from home.


def predict(minutes: Minutes) -> list[Outcome]:
    """The outcome of every assignment."""
    steps, spent = zip(*(_thinned(minutes, interval) for interval in INTERVALS_MIN), strict=True)
    assignments = np.array(list(product(range(len(INTERVALS_MIN)), repeat=KINDS)))
    chooses = np.eye(len(INTERVALS_MIN))[assignments]  # assignment, seen context, setting
    size = PHASES * len(INTERVALS_MIN)
    # c, d: the true context at this fix and the next; s, t: the settings after them; p: the context seen.
    chain = np.einsum("scdp,apt->acsdt", np.array(steps), chooses, optimize=True).reshape(-1, size, size)
    balance = chain.transpose(0, 2, 1) - np.eye(size)
    balance[:, -1] = 1
    steady = np.linalg.solve(balance, np.eye(size)[-1]).reshape(-1, PHASES, len(INTERVALS_MIN))

    # What was seen at a fix is believed until the next, while the truth (u) moves on.
    arrivals = np.einsum("acs,scdp->adp", steady, np.array(steps))
    believed = np.einsum("adp,apt,tdu->aup", arrivals, chooses, np.array(spent), optimize=True)
    return [_outcome(settings, table, 1) for settings, table in zip(assignments, believed, strict=True)]


def _thinned(minutes: Minutes, interval: int) -> tuple[Floats, Floats]:
    """At one setting: P(next context, seen as | context), and the minutes spent in each context until the next fix."""
    now = np.arange(len(minutes))
    following = (now + interval) % len(minutes)  # Wrapping round makes as many arrivals as departures.
    counts, phase = np.zeros((PHASES, PHASES, KINDS)), minutes.phases()
    seen = minutes.seen(np.maximum(following - interval, 0), following)
    np.add.at(counts, (phase, phase[following], seen), 1)
    counts += 1e-6  # A context that never occurs must still lead somewhere.
    transitions = counts.sum(axis=2) / counts.sum(axis=(1, 2))[:, None]
    confusion = counts / counts.sum(axis=2, keepdims=True)
    spent = np.full((PHASES, KINDS), 1e-6)
    for offset in range(interval):
        np.add.at(spent, (phase, np.roll(minutes.context, -offset)), 1)
    return transitions[:, :, None] * confusion, interval * spent / spent.sum(axis=1, keepdims=True)


def _outcome(settings: Any, believed: Floats, fixes: int) -> Outcome:
    """`believed` holds the minutes spent in each true context (rows) and seen context, over that many fixes."""
    total, wrong = believed.sum(axis=1), believed.sum(axis=1) - believed.diagonal()
    away = np.arange(KINDS) != HOME
    return Outcome(
        tuple(INTERVALS_MIN[setting] for setting in settings),
        float(fixes * MINUTES_A_DAY / total.sum()),
        float(wrong.sum() / total.sum()),
        float(wrong[away].sum() / max(total[away].sum(), 1e-9)),
    )


def replay(minutes: Minutes, intervals_min: tuple[int, ...]) -> Outcome:
    """What a phone following the assignment would really have done on this trace."""
    index = np.arange(len(minutes))
    seen = {interval: minutes.seen(np.maximum(index - interval, 0), index).tolist() for interval in set(intervals_min)}
    believed, now, interval, fixes = np.zeros(len(minutes), dtype=int), 0, intervals_min[HOME], 0
    while now < len(minutes):
        context = seen[interval][now]
        interval = intervals_min[context]
        believed[now : now + interval] = context
        now, fixes = now + interval, fixes + 1
    table = np.bincount(minutes.context * KINDS + believed, minlength=KINDS**2).reshape(KINDS, KINDS).astype(float)
    return _outcome([INTERVALS_MIN.index(interval) for interval in intervals_min], table, fixes)


def pareto(outcomes: list[Outcome]) -> list[Outcome]:
    """Those that nothing beats on both counts, from the fewest fixes to the most."""
    front: list[Outcome] = []
    for outcome in sorted(outcomes, key=lambda outcome: (round(outcome.fixes_a_day, 1), outcome.outing_error)):
        if not front or outcome.outing_error < front[-1].outing_error - 1e-4:
            front.append(outcome)
    return front


def three_choices(outcomes: list[Outcome]) -> dict[str, Outcome]:
    """Points on the front where one more per cent of outings seen rightly is worth 4, 20 and 200 fixes a day."""
    front = pareto(outcomes)
    chosen: dict[str, Outcome] = {}
    for name, price in (("saver", 4), ("balanced", 20), ("detail", 200)):
        # Each leaves a costlier point for those after it, where the front has enough.
        room = front[: max(len(front) - 2 + len(chosen), 1)]
        chosen[name] = min(room, key=lambda outcome: outcome.fixes_a_day + 100 * price * outcome.outing_error)
        front = front[front.index(chosen[name]) + 1 :] or front[-1:]
    return chosen
