"""How far and by what means the person went from one stay to the next."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from apps.core.fixes import Fixes
from apps.core.geo import Floats
from apps.events.algorithms.stays import Stay
from apps.events.algorithms.stillness import SAME_GROUNDS_M
from apps.events.algorithms.strays import COARSE_M, without_strays
from apps.events.algorithms.track import ASSUMED_ACCURACY_M, Track, length, to_xyz

FASTEST_WALK_M_S = 2.5
FASTEST_FLIGHT_M_S = 350
LEAST_LEAP_M = 2000
RIDDEN_SHARE = 0.35
LONGEST_UNSEEN_S = 3 * 3600


@dataclass(frozen=True, slots=True)
class Trip:
    start_s: float
    distance_m: float
    mode: str  # "walk" or "vehicle"


def is_leap(step_m: Floats, step_s: Floats) -> NDArray[np.bool_]:
    """Steps that nobody could have travelled: a stale position, or a change from one device to another."""
    return step_m > FASTEST_FLIGHT_M_S * step_s + LEAST_LEAP_M


def arrivals(fixes: Fixes, stays: list[Stay]) -> list[Trip | None]:
    """The trip that led to each stay: None for the first, and where the phone leapt or was long silent."""
    if len(stays) < 2:
        return [None] * len(stays)
    track = without_strays(Track.of(fixes[~(fixes.accuracy_m > COARSE_M)]))
    start_s, end_s, lat, lon = np.array([(stay.start_s, stay.end_s, stay.lat, stay.lon) for stay in stays]).T
    centres = to_xyz(lat, lon)

    # One path through every trip, pinned to the centre of each stay as it starts and as it ends.
    stay = np.searchsorted(start_s, track.time_s, side="right") - 1
    on_the_way = (stay >= 0) & (track.time_s > end_s[stay])
    time_s = np.concatenate((np.column_stack((start_s, end_s)).ravel(), track.time_s[on_the_way]))
    order = np.argsort(time_s, kind="stable")
    step_m = length(np.diff(np.hstack((centres.repeat(2, axis=1), track.xyz[:, on_the_way]))[:, order]))
    step_s = np.diff(time_s[order])
    pins = np.flatnonzero(order < 2 * len(stays))[:-1]

    distance_m = np.add.reduceat(step_m, pins)[1::2]
    # The way between the door and the centre of a stay takes no time, which says nothing of speed.
    slack_m = np.where(np.minimum(order[:-1], order[1:]) < 2 * len(stays), SAME_GROUNDS_M, ASSUMED_ACCURACY_M)
    ridden_m = np.add.reduceat(np.where(step_m > FASTEST_WALK_M_S * step_s + slack_m, step_m, 0), pins)[1::2]
    unseen_s = np.maximum.reduceat(step_s, pins)[1::2]
    is_seen = (unseen_s > 1) & (unseen_s < LONGEST_UNSEEN_S)
    is_seen &= ~np.logical_or.reduceat(is_leap(step_m, step_s), pins)[1::2]
    modes = np.where(ridden_m > RIDDEN_SHARE * distance_m, "vehicle", "walk")
    rows = zip(end_s[:-1].tolist(), distance_m.round().tolist(), modes.tolist(), is_seen, strict=True)
    return [None, *(Trip(left, far, mode) if seen else None for left, far, mode, seen in rows)]
