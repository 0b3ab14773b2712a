"""The ways a person knows, as points along their centre lines, and whether a fix is on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import Floats, distance_m
from apps.events.algorithms.track import ASSUMED_ACCURACY_M, to_xyz

HALF_WIDTH_M = 35  # A street with both pavements, and the corner that a fix a minute cuts.
ANOTHER_DAY_S = 16 * 3600  # A way taken on one outing only, even there and back, may be the way they got lost.
MAX_BRIDGE_M = 500  # Fixes further apart do not show the way between them.
VAGUE_M = 100
ACCURACY_ALLOWANCE = 1.5  # Phones report a radius that holds two fixes in three.
MAX_WEIGHT_S = 120
LINE_EVERY_S = 10

ON, OFF, UNSURE = range(3)


def _tree(points: Floats) -> Any:
    from scipy.spatial import KDTree  # Slow to import.

    return KDTree(points, balanced_tree=False)


@dataclass(frozen=True, slots=True)
class Ways:
    tree: Any  # of points in metres from the Earth's centre
    half_width_m: float

    @classmethod
    def learn(
        cls,
        trips: Iterable[Fixes],
        given: Sequence[tuple[Floats, Floats]] = (),
        half_width_m: float = HALF_WIDTH_M,
    ) -> Self:
        """From trips, and from `given` (lat, lon) lines, which need no repeating."""
        spacing_m = half_width_m / 4
        lines = [_spaced(to_xyz(lat, lon).T, spacing_m, np.inf) for lat, lon in given]
        walked, times = [], []
        for fixes in filter(len, trips):
            sharp = fixes[~(fixes.accuracy_m > VAGUE_M)]
            walked.append(_spaced(to_xyz(sharp.lat, sharp.lon).T, spacing_m, MAX_BRIDGE_M))
            times.append(np.full(len(walked[-1]), fixes.time_s[0]))
        if sum(map(len, walked)):
            lines.append(_usual(np.vstack(walked), np.concatenate(times), half_width_m))
        return cls(_tree(np.vstack([np.empty((0, 3)), *lines])), half_width_m)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        return cls(_tree(np.frombuffer(data, "<f4").reshape(-1, 3).astype(float)), HALF_WIDTH_M)

    def to_bytes(self) -> bytes:
        """Good to half a metre."""
        return self.tree.data.astype("<f4").tobytes()

    def distance_m(self, fixes: Fixes) -> Floats:
        return self.tree.query(to_xyz(fixes.lat, fixes.lon).T)[0]

    def beyond_m(self, fixes: Fixes) -> Floats:
        """How far outside the known ways each fix lies, after giving it the benefit of its inaccuracy."""
        accuracy_m = np.where(fixes.accuracy_m >= 0, fixes.accuracy_m, ASSUMED_ACCURACY_M)
        return self.distance_m(fixes) - self.half_width_m - ACCURACY_ALLOWANCE * accuracy_m

    def classify(self, fixes: Fixes) -> Any:
        return np.select([fixes.accuracy_m > VAGUE_M, self.beyond_m(fixes) > 0], [UNSURE, OFF], ON)


def adherence(fixes: Fixes, states: Any) -> float | None:
    """The share of a trip's time spent on known ways, among the fixes that can tell."""
    if len(fixes) < 2:
        return None
    weights = np.clip(np.gradient(fixes.time_s), 1e-3, MAX_WEIGHT_S)
    judged = weights[states != UNSURE].sum()
    return float(weights[states == ON].sum() / judged) if judged else None


def followed_lines(fixes: Fixes) -> list[Floats]:
    """The way that was taken, as rows of (lat, lon), broken where the fixes do not show it."""
    fixes = fixes[~(fixes.accuracy_m > VAGUE_M)]
    fixes = fixes[np.unique(fixes.time_s // LINE_EVERY_S, return_index=True)[1]]
    steps_m = distance_m(fixes.lat[:-1], fixes.lon[:-1], fixes.lat[1:], fixes.lon[1:])
    lines = np.split(np.column_stack((fixes.lat, fixes.lon)), np.flatnonzero(steps_m > MAX_BRIDGE_M) + 1)
    return [line for line in lines if len(line) > 1]


def _spaced(line: Floats, spacing_m: float, max_bridge_m: float) -> Floats:
    if len(line) < 2:
        return line
    steps_m = np.linalg.norm(np.diff(line, axis=0), axis=1)
    gaps = steps_m > max_bridge_m
    along_m = np.concatenate(([0], np.cumsum(np.where(gaps, spacing_m, steps_m))))
    marks_m = np.append(np.arange(0, along_m[-1], spacing_m), along_m[-1])
    step = np.minimum(np.searchsorted(along_m, marks_m, side="right") - 1, len(gaps) - 1)
    marks_m = np.where(gaps[step] & (marks_m < along_m[-1]), along_m[step], marks_m)
    return np.column_stack([np.interp(marks_m, along_m, column) for column in line.T])


def _usual(points: Floats, time_s: Floats, half_width_m: float) -> Floats:
    """Keep what was walked on several days, and pull it to the middle so that years of noise do not widen a way."""
    cubes = np.floor(points / (half_width_m / 4)).astype(np.int64)
    order = np.lexsort(cubes.T)
    starts = np.flatnonzero(np.concatenate(([True], np.diff(cubes[order], axis=0).any(axis=1))))
    counts = np.diff(starts, append=len(order))
    cells = np.add.reduceat(points[order], starts) / counts[:, None]
    first_s, last_s = np.minimum.reduceat(time_s[order], starts), np.maximum.reduceat(time_s[order], starts)

    tree = _tree(cells)
    pairs = tree.query_pairs(half_width_m, output_type="ndarray")
    earliest, latest = first_s.copy(), last_s.copy()
    for this, other in (pairs.T, pairs.T[::-1]):
        np.minimum.at(earliest, this, first_s[other])
        np.maximum.at(latest, this, last_s[other])
    centres = cells[latest - earliest > ANOTHER_DAY_S]
    # Neighbouring cells end up on the same line, so one in each larger cube will do.
    centres = centres[np.unique(np.floor(centres / (half_width_m / 2)), axis=0, return_index=True)[1]]
    return _shifted(centres, tree, counts, half_width_m)


def _shifted(centres: Floats, tree: Any, counts: Any, half_width_m: float) -> Floats:
    """One step of mean shift, across the way only, so that its ends and corners stay where they are."""
    near = _tree(centres).sparse_distance_matrix(tree, 2 * half_width_m, output_type="ndarray")
    centre, offsets = near["i"], tree.data[near["j"]] - centres[near["i"]]
    weights = counts[near["j"]] * (1.01 - (near["v"] / (2 * half_width_m)) ** 2)
    weights /= np.bincount(centre, weights, len(centres))[centre]

    def mean(values: Floats) -> Any:
        return np.bincount(centre, weights * values, len(centres))

    shift = np.column_stack([mean(column) for column in offsets.T])
    spread = np.array([[mean(a * b) for a in offsets.T] for b in offsets.T]).T - shift[:, :, None] * shift[:, None]
    along = np.linalg.eigh(spread)[1][:, :, -1]
    return centres + shift - along * np.sum(shift * along, axis=1, keepdims=True)
