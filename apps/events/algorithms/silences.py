"""Phones fall silent when they stop and wake some way down the road. This puts the missing wait back."""

import numpy as np

from apps.core.geo import Floats
from apps.events.algorithms.track import Flags, Indices, Track

SHORTEST_SILENCE_S = 120
LONGEST_BRIDGE_S = 24 * 3600
LONG_SILENCE_S = 3600
NIGHT_S = 16 * 3600
FARTHEST_WAKE_M = 5000
OUT_OF_RHYTHM = 2.5
SLOWEST_TRAVEL_M_S = 0.2
LOOK_S = 120
PACE_SHARE = 0.7
HOP_M_S = 1.2
RIDE_M_S = 5.0


def usual_speed_m_s(distance_m: Floats) -> Floats:
    """Door-to-door speed by distance: short hops are walked, long ones are not."""
    speeds = np.log([HOP_M_S, RIDE_M_S, 12, 22, 130])
    return np.exp(np.interp(np.log(distance_m + 1), np.log([2e2, 2e3, 2e4, 2e5, 2e6]), speeds))


def with_waits(track: Track) -> tuple[Track, Flags]:
    """The track with a point added where each silent wait ended, and which points those are."""
    step_s, step_m = np.diff(track.time_s), track.steps_m()
    # A tracker that reports every quarter of an hour is not silent in between. A step too slow
    # to be travel is compared only with the steps beside it that are.
    travels = step_m > SLOWEST_TRAVEL_M_S * step_s
    any_s, travel_s = np.pad(step_s, 1), np.pad(np.where(travels, step_s, 0), 1)
    rhythm_s = np.maximum(np.where(travels, any_s[:-2], travel_s[:-2]), travel_s[2:])
    out_of_rhythm = step_s > np.maximum(SHORTEST_SILENCE_S, OUT_OF_RHYTHM * rhythm_s)
    silent = np.flatnonzero(out_of_rhythm & (step_m > track.accuracy_m[1:]))
    step_s, step_m, wake_m_s = step_s[silent], step_m[silent], _speed_after_m_s(track, silent + 1)

    # The longer the silence, the closer the phone must wake for it to have been one stay.
    farthest_m = np.select(
        [step_s <= LONG_SILENCE_S, step_s <= NIGHT_S, step_s > LONGEST_BRIDGE_S, wake_m_s > SLOWEST_TRAVEL_M_S],
        [np.inf, FARTHEST_WAKE_M, -1, 1000],
        default=150,
    )
    travel_s = step_m / np.maximum(usual_speed_m_s(step_m), PACE_SHARE * wake_m_s)
    wait_s = step_s - np.maximum(travel_s, 1)
    waited = (wait_s > SHORTEST_SILENCE_S / 2) & (step_m < farthest_m)
    silent, wait_s = silent[waited], wait_s[waited]

    repeats = np.ones(len(track), dtype=np.intp)
    repeats[silent] = 2
    filled = track.take(np.repeat(np.arange(len(track)), repeats))
    added = np.zeros(len(filled), dtype=bool)
    added[silent + np.arange(1, len(silent) + 1)] = True
    filled.time_s[added] += wait_s
    return filled, added


def _speed_after_m_s(track: Track, points: Indices) -> Floats:
    later = np.minimum(np.searchsorted(track.time_s, track.time_s[points] + LOOK_S), len(track) - 1)
    elapsed_s = track.time_s[later] - track.time_s[points]
    return np.where(elapsed_s < LONG_SILENCE_S, track.apart_m(points, later) / np.maximum(elapsed_s, LOOK_S), 0)
