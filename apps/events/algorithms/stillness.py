"""Which stretches of a track go nowhere, judged at three scales: standing, roaming a site, and seen only by masts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from apps.core.geo import Floats
from apps.events.algorithms.silences import LONGEST_BRIDGE_S
from apps.events.algorithms.strays import COARSE_M
from apps.events.algorithms.track import TICK_S, Flags, Indices, Track, covered, length, reduce_ranges, runs

STANDING_S = 150
ROAMING_S = 15 * 60
COARSE_S = 30 * 60
DRIFT_M_S = 0.2
ROAMING_M = 120
REACH_PER_ACCURACY = 0.7
CREEP_M_S = 0.25
SAME_PLACE_M = 60
SAME_GROUNDS_M = 150
SETTLED_S = 10 * 60
LONGEST_LAPSE_S = 45 * 60
TERM_S = 14 * 86400
SHORTEST_TERM_S = 4 * 86400


@dataclass(frozen=True, slots=True)
class Spells:
    """Ordered ranges of points, `first` to `last` inclusive, with where each was spent."""

    first: Indices
    last: Indices
    centre: Floats
    accuracy_m: Floats

    @classmethod
    def of(cls, track: Track, first: Indices, last: Indices) -> Self:
        # A point counts for the time until the next one in its spell, and for its accuracy.
        held_s = np.minimum(np.diff(track.time_s, append=np.inf), COARSE_S)
        held_s[last] = TICK_S
        weight = held_s / track.accuracy_m
        total = reduce_ranges(np.add, weight, first, last + 1)
        centre = reduce_ranges(np.add, track.xyz * weight, first, last + 1) / total
        return cls(first, last, centre, reduce_ranges(np.add, held_s, first, last + 1) / total)

    def where(self, kept: Flags) -> Self:
        return type(self)(self.first[kept], self.last[kept], self.centre[:, kept], self.accuracy_m[kept])


def still_spells(track: Track, looseness: float) -> Spells:
    smooth = _smoothed(track)
    coarse = track.accuracy_m > COARSE_M
    bridgeable = np.diff(track.time_s) <= LONGEST_BRIDGE_S
    still = _still_steps(smooth, bridgeable & ~coarse[1:] & ~coarse[:-1], STANDING_S, looseness)
    found = [runs(still)]
    # Each wider scale sees only what the sharper ones left, so it cannot blur their edges.
    for window_s in (ROAMING_S, COARSE_S):
        wider = _still_steps(smooth, bridgeable & ~still, window_s, looseness)
        found.append(runs(wider))
        still |= wider
    first, last = (np.sort(np.concatenate(ends)) for ends in zip(*found, strict=True))
    spells = _joined(smooth, Spells.of(track, first, last))
    spells = _rejoined(smooth, spells)
    return _in_terms(track, spells.where(_creep_m_s(track, spells) < looseness * CREEP_M_S))


def _in_terms(track: Track, spells: Spells) -> Spells:
    """Cuts a stay of weeks at fixed dates, so that a new fix from someone housebound need not reread months."""
    start_s, end_s = track.time_s[spells.first] + SHORTEST_TERM_S, track.time_s[spells.last] - SHORTEST_TERM_S
    long = start_s < end_s
    cuts_s = [
        np.arange(np.ceil(a / TERM_S) * TERM_S, b, TERM_S) for a, b in zip(start_s[long], end_s[long], strict=True)
    ]
    if not cuts_s:
        return spells
    cuts = np.searchsorted(track.time_s, np.concatenate(cuts_s))
    return Spells.of(track, np.union1d(spells.first, cuts), np.union1d(spells.last, cuts))


def _creep_m_s(track: Track, spells: Spells) -> Floats:
    """Speed from a spell's first half to its second. Noise can make a slow walker look still, but not on average."""
    middle = (spells.first + spells.last + 1) // 2
    halves = (spells.first, middle), (middle, spells.last + 1)
    early, late = (reduce_ranges(np.add, track.xyz, *half) / (half[1] - half[0]) for half in halves)
    early_s, late_s = (reduce_ranges(np.add, track.time_s, *half) / (half[1] - half[0]) for half in halves)
    # Halves say little where positions are coarse, or where one long step is the evidence.
    longest_s = reduce_ranges(np.maximum, np.diff(track.time_s), spells.first, spells.last)
    return np.where(
        (spells.accuracy_m > COARSE_M) | (longest_s > 2 * STANDING_S), 0, length(late - early) / (late_s - early_s)
    )


def _smoothed(track: Track) -> Track:
    """Each point averaged with its two neighbours, where all three could be the same spot."""
    close = (np.diff(track.time_s) < STANDING_S) & (track.steps_m() < 2 * np.maximum(track.accuracy_m[1:], 30))
    xyz = track.xyz.copy()
    np.copyto(xyz[:, 1:-1], (xyz[:, :-2] + xyz[:, 1:-1] + xyz[:, 2:]) / 3, where=close[:-1] & close[1:])
    return Track(track.time_s, xyz, track.accuracy_m)


def _still_steps(track: Track, open_steps: Flags, window_s: float, looseness: float) -> Flags:
    """The steps inside any window of open steps that keeps near its first point."""
    time_s = track.time_s
    first = np.flatnonzero(open_steps)
    last = np.minimum(np.searchsorted(time_s, time_s[first] + window_s), len(track) - 1)
    closed = np.concatenate(([0], np.cumsum(~open_steps)))
    span_s = time_s[last] - time_s[first]
    whole = (closed[first] == closed[last]) & (span_s >= window_s)
    first, last, span_s = first[whole], last[whole], span_s[whole]

    accuracy_m = track.accuracy_m[first], track.accuracy_m[last]
    reach_m = looseness * np.minimum(
        np.maximum(DRIFT_M_S * span_s, REACH_PER_ACCURACY * np.maximum(*accuracy_m)), ROAMING_M
    )
    if window_s == COARSE_S:
        reach_m = np.maximum(reach_m, np.minimum(1.5 * np.minimum(*accuracy_m), 3000))
    for share in (1, 0.5) if window_s == STANDING_S else (1, 0.5, 0.25, 0.75):
        near = track.apart_m(first, first + ((last - first) * share).astype(np.intp)) < reach_m
        first, last, reach_m = first[near], last[near], reach_m[near]
    return covered(first, last, len(open_steps))


def _rejoined(track: Track, spells: Spells) -> Spells:
    """Joins again across brief spells, so that a moment at the far end of the garden does not cut a stay in two."""
    brief = track.time_s[spells.last] - track.time_s[spells.first] < 2 * STANDING_S
    long = _joined(track, spells.where(~brief))
    if len(long.first) == np.count_nonzero(~brief):
        return spells
    apart = spells.where(brief & ~covered(long.first, long.last, len(track))[spells.first])
    return Spells.of(track, np.union1d(long.first, apart.first), np.union1d(long.last, apart.last))


def _joined(track: Track, spells: Spells) -> Spells:
    """Neighbouring spells are one stay when they share a place and the person was not seen to leave it."""
    if len(spells.first) < 2:
        return spells
    time_s = track.time_s
    left, back = spells.last[:-1], spells.first[1:]
    lapse_s = time_s[back] - time_s[left]
    apart_m = length(np.diff(spells.centre))
    blur_m = 1.5 * np.minimum(spells.accuracy_m[:-1], spells.accuracy_m[1:])
    grounds_m = np.maximum(SAME_GROUNDS_M, blur_m)

    count = back - left + 1
    offsets = np.cumsum(count) - count
    between = np.arange(count.sum()) + np.repeat(left - offsets, count)
    away_m = length(track.at(between) - np.repeat(spells.centre[:, :-1], count, axis=1)) - track.accuracy_m[between]
    kept_close = (np.maximum.reduceat(away_m, offsets) < grounds_m) & (lapse_s < LONGEST_LAPSE_S)
    resumed = (apart_m < np.maximum(SAME_PLACE_M, blur_m)) & (kept_close | (lapse_s < STANDING_S))

    # A pause in the car park belongs to the visit, and a roaming spell to the standing one that it touches.
    duration_s = time_s[spells.last] - time_s[spells.first]
    shorter_s, longer_s = np.minimum(duration_s[:-1], duration_s[1:]), np.maximum(duration_s[:-1], duration_s[1:])
    minor = (shorter_s < np.minimum(SETTLED_S, longer_s / 4)) & (lapse_s < STANDING_S)
    joins = resumed | ((minor | (lapse_s == 0)) & (apart_m < grounds_m))
    return Spells.of(track, spells.first[np.insert(~joins, 0, True)], spells.last[np.append(~joins, True)])
