"""The two ways of walking that a carer wants to hear about: far from the known ways, and round in circles."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from apps.core.fixes import Fixes
from apps.events.algorithms.strays import without_strays
from apps.events.algorithms.track import Track, length, runs, to_degrees
from apps.wellbeing.algorithms.ways import VAGUE_M, Ways

PACE_OVER_S = 120
WALKING_M_S = (0.3, 2.5)
VEHICLE_ABOVE_M_S = 4
TRAFFIC_S = 240  # This close to vehicle speed, a walking pace is a queue.
MAX_STEP_S = 900  # Across a longer silence, nothing is known of the pace.

OFF_WALKING_S = 8 * 60
OFF_FIXES = 3
OFF_BEYOND_M = 60
CROSSING_S = 120  # Crossing a known street is not finding the way.

CIRCLING_WITHIN_S = 45 * 60
CIRCLING_ACCURACY_M = 35
BACK_WITHIN_M = 40
AWAY_BEYOND_M = 90
LAPS = 3


@dataclass(frozen=True, slots=True)
class Concern:
    kind: Literal["off_route", "circling"]
    start_s: float
    end_s: float
    lat: float
    lon: float


def find_concerns(fixes: Fixes, ways: Ways | None) -> list[Concern]:
    """Without `ways`, only circling can be seen."""
    sharp = fixes[~(fixes.accuracy_m > VAGUE_M)]
    if len(sharp) < OFF_FIXES:
        return []
    track = without_strays(Track.of(sharp))
    thinned = Fixes(track.time_s, *to_degrees(track.xyz), track.accuracy_m)
    walked_s = _walked_s(track)
    found = _circling(track, thinned, walked_s) + (_off_route(thinned, walked_s, ways) if ways else [])
    return sorted(found, key=lambda concern: concern.start_s)


def _walked_s(track: Track) -> Any:
    """For each fix, the seconds since the one before, if they were spent walking."""
    time_s, index = track.time_s, np.arange(len(track))
    earlier = np.maximum(np.minimum(np.searchsorted(time_s, time_s - PACE_OVER_S), index - 1), 0)
    elapsed_s = np.maximum(time_s - time_s[earlier], 1)
    moved_m = track.apart_m(earlier, index)
    walking = (moved_m - track.accuracy_m / 2 > WALKING_M_S[0] * elapsed_s) & (moved_m < WALKING_M_S[1] * elapsed_s)
    driven_s = time_s[moved_m - 2 * track.accuracy_m > VEHICLE_ABOVE_M_S * elapsed_s]
    in_traffic = np.searchsorted(driven_s, time_s - TRAFFIC_S) < np.searchsorted(driven_s, time_s + TRAFFIC_S)
    step_s = np.diff(time_s, prepend=time_s[0])
    return np.where(walking & ~in_traffic & (step_s <= MAX_STEP_S), step_s, 0)


def _off_route(fixes: Fixes, walked_s: Any, ways: Ways) -> list[Concern]:
    beyond_m = ways.beyond_m(fixes)
    off = beyond_m > 0
    for first, stop in zip(*runs(~off), strict=True):
        if first > 0 and stop < len(off) and fixes.time_s[stop - 1] - fixes.time_s[first] < CROSSING_S:
            off[first:stop] = True
    found = []
    for first, stop in zip(*runs(off), strict=True):
        steps = first + np.flatnonzero(walked_s[first:stop] * (beyond_m[first:stop] > 0))
        # Pottering adds up over a long visit, so the walking must come close together.
        for bout in np.split(steps, np.flatnonzero(np.diff(fixes.time_s[steps]) > MAX_STEP_S) + 1):
            if len(bout) >= OFF_FIXES and walked_s[bout].sum() >= OFF_WALKING_S and beyond_m[bout].max() > OFF_BEYOND_M:
                found.append(_concern("off_route", fixes, bout[0], bout[-1]))
    return found


def _circling(track: Track, fixes: Fixes, walked_s: Any) -> list[Concern]:
    """Back at the same spot several times, on foot, having been well away from it in between."""
    time_s, total_s, found = track.time_s, np.cumsum(walked_s), []
    sharp = track.accuracy_m <= CIRCLING_ACCURACY_M
    circling = np.zeros(len(track), dtype=bool)
    for first in np.flatnonzero((walked_s > 0) & sharp):
        later = first + np.flatnonzero(sharp[first : np.searchsorted(time_s, time_s[first] + CIRCLING_WITHIN_S)])
        apart_m = length(track.at(later) - track.xyz[:, first, None])
        telling = (apart_m < BACK_WITHIN_M) | (apart_m > AWAY_BEYOND_M)
        returns = later[telling][runs(apart_m[telling] < BACK_WITHIN_M)[0]]
        if len(returns) > LAPS:
            last = returns[LAPS]
            if total_s[last] - total_s[first] > 0.6 * (time_s[last] - time_s[first]):
                circling[first : last + 1] = True
    for first, stop in zip(*runs(circling), strict=True):
        found.append(_concern("circling", fixes, first, stop - 1))
    return found


def _concern(kind: Literal["off_route", "circling"], fixes: Fixes, first: int, last: int) -> Concern:
    return Concern(kind, *map(float, (fixes.time_s[first], fixes.time_s[last], fixes.lat[last], fixes.lon[last])))
