"""Drops the fixes that say nothing true about where the person was."""

import numpy as np

from apps.events.algorithms.track import Flags, Indices, Track, covered, length

COARSE_M = 200
COARSE_SHADOW_S = 20 * 60
LEAP_M = 150
BRIEF_S = 240
LONGEST_STRAY_S = 4 * 3600
IMPOSSIBLE_M_S = 70
VOTE_S = 6 * 3600
PASSES = 2
JITTER_POINTS = 8
JITTER_STEP_S = 360
ACCURACY_PER_JITTER = 1.3


def without_coarse(track: Track) -> Track:
    """Drops mast positions that a sharp fix nearby explains. The rest are the only sign of travel underground."""
    is_coarse = track.accuracy_m > COARSE_M
    coarse, sharp = np.flatnonzero(is_coarse), np.flatnonzero(~is_coarse)
    if not len(coarse) or not len(sharp):
        return track
    after = np.searchsorted(sharp, coarse)
    sides = sharp[np.clip([after - 1, after], 0, len(sharp) - 1)]
    near_in_time = np.abs(track.time_s[sides] - track.time_s[coarse]) < COARSE_SHADOW_S
    near_in_space = np.array([track.apart_m(side, coarse) for side in sides]) < 2 * track.accuracy_m[coarse]
    is_coarse[coarse] = (near_in_time & near_in_space).any(axis=0)
    return track.without(is_coarse)


def with_seen_accuracy(track: Track) -> Track:
    """Accuracy no better than the track's own jitter: many files state none, and many phones flatter themselves."""
    if len(track) < 3:
        return track
    step_m = track.steps_m()
    # Travel goes on in a line, so only noise makes the way through a point longer than the way past it.
    detour_m = step_m[:-1] + step_m[1:] - length(track.xyz[:, 2:] - track.xyz[:, :-2])
    detour_m[np.maximum(np.diff(track.time_s[:-1]), np.diff(track.time_s[1:])) > JITTER_STEP_S] = 0
    total = np.cumsum(np.pad(np.minimum(detour_m, COARSE_M).astype(np.int64), (JITTER_POINTS + 2, JITTER_POINTS + 1)))
    width = 2 * JITTER_POINTS + 1
    jitter_m = (total[width:] - total[:-width]) / width
    return Track(
        track.time_s, track.xyz, np.maximum(track.accuracy_m, np.minimum(ACCURACY_PER_JITTER * jitter_m, COARSE_M))
    )


def without_strays(track: Track) -> Track:
    for _ in range(PASSES):
        strays = _strays(track)
        if not strays.any():
            break
        track = track.without(strays)
    return track


def _strays(track: Track) -> Flags:
    """Runs of fixes that the track leaps to and straight back from, faster than a visit could be made."""
    time_s, step_m = track.time_s, track.steps_m()
    landings = np.flatnonzero(step_m > LEAP_M + np.minimum(track.accuracy_m[:-1], track.accuracy_m[1:])) + 1
    first, stop = landings[:-1], landings[1:]
    in_m, out_m = step_m[first - 1], step_m[stop - 1]
    in_s, out_s = time_s[first] - time_s[first - 1], time_s[stop] - time_s[stop - 1]
    held_s = time_s[stop] - time_s[first]

    returns = track.apart_m(first - 1, stop) < np.minimum(in_m, out_m) / 2
    brief = held_s <= np.clip(1.5 * in_s, BRIEF_S, 1800)
    impossible = (in_m > IMPOSSIBLE_M_S * in_s) & (out_m > IMPOSSIBLE_M_S * out_s) & (held_s < LONGEST_STRAY_S)
    brief &= returns
    # The stretch between two strays also looks impossible, so it is judged only once they are gone.
    suspect = brief | (returns & impossible & ~_beside(brief))

    # With two devices in one file each looks like a stray from the other. Every leap has one end at
    # the device that was left behind, so its spot collects the most landings.
    contested = np.flatnonzero(suspect & _beside(suspect))
    votes = np.zeros(len(first) + 2)
    votes[contested + 1] = _landings_near(track, landings, first[contested])
    outvoted = (votes[1:-1] > 0) & (votes[1:-1] < np.maximum(votes[:-2], votes[2:]))
    stray = suspect & ~outvoted
    return covered(first[stray], stop[stray], len(track))


def _beside(flags: Flags) -> Flags:
    padded = np.pad(flags, 1)
    return padded[:-2] | padded[2:]


def _landings_near(track: Track, landings: Indices, spots: Indices) -> list[int]:
    landed = track.take(landings)
    firsts, stops = np.searchsorted(landed.time_s, track.time_s[spots] + [[-VOTE_S], [VOTE_S]])
    return [
        int(np.count_nonzero(length(landed.xyz[:, first:stop] - track.xyz[:, spot, None]) < LEAP_M))
        for spot, first, stop in zip(spots, firsts, stops, strict=True)
    ]
