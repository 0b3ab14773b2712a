"""Which stretches of a track go nowhere, judged at several scales of time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from apps.core.geo import Floats
from apps.events.algorithms.silences import LONGEST_BRIDGE_S
from apps.events.algorithms.strays import COARSE_M
from apps.events.algorithms.track import Flags, Indices, Track, covered, length, reduce_ranges, runs

STANDING_S = 150
DRIFT_M_S = 0.2
ROAMING_S = 15 * 60
ROAMING_M = 120
COARSE_S = 30 * 60
SAME_PLACE_M = 60
SAME_GROUNDS_M = 150
SETTLED_S = 10 * 60
LONGEST_LAPSE_S = 45 * 60


@dataclass(frozen=True, slots=True)
class Spells:
    """Ordered ranges of points, `first` to `last` inclusive, with where each was spent."""

    first: Indices
    last: Indices
    centre: Floats
    accuracy_m: Floats

    @classmethod
    def of(cls, track: Track, weight: Floats, first: Indices, last: Indices) -> Self:
        total = reduce_ranges(np.add, weight, first, last + 1)
        centre = reduce_ranges(np.add, track.xyz * weight, first, last + 1) / total
        return cls(first, last, centre, reduce_ranges(np.add, track.accuracy_m * weight, first, last + 1) / total)


def point_weights(track: Track) -> Floats:
    """A point counts for the time until the next one, and for its accuracy."""
    return np.minimum(np.diff(track.time_s, append=track.time_s[-1] + 30), 1800) / np.maximum(track.accuracy_m, 15)


def still_spells(track: Track, weight: Floats) -> Spells:
    smooth = _smoothed(track)
    coarse = track.accuracy_m > COARSE_M
    bridgeable = np.diff(track.time_s) <= LONGEST_BRIDGE_S
    still = _still_steps(smooth, bridgeable & ~coarse[1:] & ~coarse[:-1], STANDING_S)
    # Each wider scale sees only what the sharper ones left, so it cannot blur their edges.
    found = [runs(still)]
    for window_s in (ROAMING_S, COARSE_S):
        wider = _still_steps(smooth, bridgeable & ~still, window_s)
        found.append(runs(wider))
        still |= wider
    first, last = (np.sort(np.concatenate(ends)) for ends in zip(*found, strict=True))
    return _joined(smooth, weight, Spells.of(track, weight, first, last))


def _smoothed(track: Track) -> Track:
    """Each point averaged with its two neighbours, where both are close in time."""
    close = np.diff(track.time_s) < 75
    xyz = track.xyz.copy()
    np.copyto(xyz[:, 1:-1], (xyz[:, :-2] + xyz[:, 1:-1] + xyz[:, 2:]) / 3, where=close[:-1] & close[1:])
    return Track(track.time_s, xyz, track.accuracy_m)


def _still_steps(track: Track, open_steps: Flags, window_s: float) -> Flags:
    """The steps inside any window of open steps that stays near its first point."""
    time_s = track.time_s
    first = np.flatnonzero(open_steps)
    last = np.minimum(np.searchsorted(time_s, time_s[first] + window_s), len(track) - 1)
    closed = np.concatenate(([0], np.cumsum(~open_steps)))
    span_s = time_s[last] - time_s[first]
    whole = (closed[first] == closed[last]) & (span_s >= window_s)
    first, last, span_s = first[whole], last[whole], span_s[whole]

    reach_m = np.minimum(DRIFT_M_S * span_s, ROAMING_M)
    if window_s >= COARSE_S:
        reach_m = np.maximum(
            reach_m, np.minimum(1.5 * np.minimum(track.accuracy_m[first], track.accuracy_m[last]), 3000)
        )
    for share in (1, 0.5) if window_s == STANDING_S else (1, 0.5, 0.25, 0.75):
        near = track.apart_m(first, first + ((last - first) * share).astype(np.intp)) < reach_m
        first, last, reach_m = first[near], last[near], reach_m[near]
    return covered(first, last, len(open_steps))


def _joined(track: Track, weight: Floats, spells: Spells) -> Spells:
    """Neighbouring spells are one stay when they share a place and the person was not seen to leave it."""
    if len(spells.first) < 2:
        return spells
    time_s = track.time_s
    left, back = spells.last[:-1], spells.first[1:]
    apart_m = length(np.diff(spells.centre))
    blur_m = np.maximum(spells.accuracy_m[:-1], spells.accuracy_m[1:])
    lapse_s = time_s[back] - time_s[left]
    duration_s = time_s[spells.last] - time_s[spells.first]

    count = back - left + 1
    offsets = np.cumsum(count) - count
    between = np.arange(count.sum()) + np.repeat(left - offsets, count)
    away_m = length(track.at(between) - np.repeat(spells.centre[:, :-1], count, axis=1)) - track.accuracy_m[between]
    stayed_close = np.maximum.reduceat(away_m, offsets) < np.maximum(SAME_GROUNDS_M, 1.5 * blur_m)

    same_place = apart_m < np.maximum(SAME_PLACE_M, 1.5 * blur_m)
    joins = same_place & ((stayed_close & (lapse_s < LONGEST_LAPSE_S)) | (lapse_s < STANDING_S))
    joins |= lapse_s == 0
    first, last = spells.first[np.insert(~joins, 0, True)], spells.last[np.append(~joins, True)]
    return Spells.of(track, weight, first, last)
