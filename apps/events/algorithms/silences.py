"""Phones fall silent when they stop and wake some way down the road. This puts the missing wait back."""

import numpy as np

from apps.core.geo import Floats
from apps.events.algorithms.track import Flags, Indices, Track

SHORTEST_SILENCE_S = 120
LONGEST_BRIDGE_S = 24 * 3600
FARTHEST_WAKE_M = 5000
OUT_OF_RHYTHM = 2.5
SLOWEST_TRAVEL_M_S = 0.25
LOOK_S = 120
PACE_SHARE = 0.7

# Door-to-door speed by distance: short hops are walked, long ones are not.
_DISTANCES_M = np.log([200, 2_000, 20_000, 200_000, 2_000_000])
_SPEEDS_M_S = np.log([1.2, 4, 12, 22, 130])


def usual_speed_m_s(distance_m: Floats) -> Floats:
    return np.exp(np.interp(np.log(distance_m + 1), _DISTANCES_M, _SPEEDS_M_S))


def with_waits(track: Track) -> tuple[Track, Flags]:
    """The track with a point added where each silent wait ended, and which points those are."""
    step_s, step_m = np.diff(track.time_s), track.steps_m()
    # A tracker that reports every quarter of an hour on the move is not silent in between.
    rhythm_s = np.pad(np.where(step_m > SLOWEST_TRAVEL_M_S * step_s, step_s, 0), 1)
    silent = np.flatnonzero(
        (step_s > np.maximum(SHORTEST_SILENCE_S, OUT_OF_RHYTHM * np.maximum(rhythm_s[:-2], rhythm_s[2:])))
        & (step_s <= LONGEST_BRIDGE_S)
        & (step_m < FARTHEST_WAKE_M)
    )
    speed = np.maximum(usual_speed_m_s(step_m[silent]), PACE_SHARE * speed_after_m_s(track, silent + 1))
    wait_s = step_s[silent] - np.maximum(step_m[silent] / speed, 1)
    waited = wait_s > SHORTEST_SILENCE_S / 2
    silent, wait_s = silent[waited], wait_s[waited]

    repeats = np.ones(len(track), dtype=np.intp)
    repeats[silent] = 2
    filled = track.take(np.repeat(np.arange(len(track)), repeats))
    added = np.zeros(len(filled), dtype=bool)
    added[silent + np.arange(1, len(silent) + 1)] = True
    filled.time_s[added] += wait_s
    return filled, added


def speed_after_m_s(track: Track, points: Indices) -> Floats:
    later = np.minimum(np.searchsorted(track.time_s, track.time_s[points] + LOOK_S), len(track) - 1)
    elapsed_s = track.time_s[later] - track.time_s[points]
    return np.where(elapsed_s < 3600, track.apart_m(points, later) / np.maximum(elapsed_s, LOOK_S), 0)
