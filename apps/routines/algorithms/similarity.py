"""How alike two events are, from 0 to 1, with the weights of Carilho (2014)."""

from dataclasses import dataclass

import numpy as np

from apps.core.geo import Floats, distance_m
from apps.routines.algorithms.schedule import month_day_of
from apps.routines.algorithms.timeline import DAY_MIN, EPOCH_DAY, Ints, weekday_of

_HALF_ALIKE_M = 500
_FARTHEST_EDGES = 6


@dataclass(frozen=True, slots=True)
class Moments:
    clock: Floats
    lat: Floats  # NaN where unknown
    lon: Floats


def similarity(moments: Moments, index: int, edges: Floats) -> Floats:
    """One event against all. `edges` holds the steps in the place-type tree from it to each, NaN where unknown."""
    metres = distance_m(moments.lat[index], moments.lon[index], moments.lat, moments.lon)
    near = np.nan_to_num(0.5 ** (metres / _HALF_ALIKE_M))
    # With no type to go by, only being in the same spot suggests the same kind of place.
    same_kind = np.where(np.isnan(edges), near**4, np.maximum(1 - edges / _FARTHEST_EDGES, 0))
    return 0.5 * (0.8 * same_kind + 0.2 * near) + 0.5 * _time_similarity(moments.clock, index)


def _time_similarity(clock: Floats, index: int) -> Floats:
    day = (clock // DAY_MIN).astype(np.int64)
    weekday = weekday_of(day)
    month = (day - EPOCH_DAY).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    # Friday is next to Saturday, but they are lived differently.
    same_part_of_week = np.where((weekday >= 5) == (weekday[index] >= 5), 1, 0.25)
    return (
        0.4 * _circular(clock, index, DAY_MIN)
        + 0.3 * _circular(weekday, index, 7) * same_part_of_week
        + 0.15 * _circular(month, index, 12)
        + 0.15 * _circular(month_day_of(day), index, 31)
    )


def _circular(values: Floats | Ints, index: int, cycle: int) -> Floats:
    apart = (values - values[index]) % cycle
    return 1 - np.minimum(apart, cycle - apart) / (cycle / 2)
