"""A track thinned to an even pace, in coordinates where distance is plain arithmetic."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from apps.core.fixes import Fixes
from apps.core.geo import EARTH_RADIUS_M, Floats

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

TICK_S = 30
ASSUMED_ACCURACY_M = 20
BEST_ACCURACY_M = 5


@dataclass(frozen=True, slots=True)
class Track:
    time_s: Floats
    xyz: Floats  # Metres from the Earth's centre, shaped (3, n): no seam at the date line or the poles.
    accuracy_m: Floats

    @classmethod
    def of(cls, fixes: Fixes) -> Self:
        """The most accurate fix of each tick. Ticks follow the clock, so they do not depend on where a batch began."""
        fixes = fixes.tidy()
        accuracy = np.where(fixes.accuracy_m > 0, np.maximum(fixes.accuracy_m, BEST_ACCURACY_M), ASSUMED_ACCURACY_M)
        tick = np.floor(fixes.time_s / TICK_S)
        starts = np.flatnonzero(changes(tick))
        best = np.repeat(np.minimum.reduceat(accuracy, starts), np.diff(starts, append=len(tick)))
        kept = np.flatnonzero(accuracy == best)
        kept = kept[changes(tick[kept])]
        return cls(fixes.time_s[kept], to_xyz(fixes.lat[kept], fixes.lon[kept]), accuracy[kept])

    def __len__(self) -> int:
        return len(self.time_s)

    def take(self, indices: Indices) -> Self:
        return type(self)(self.time_s[indices], self.at(indices), self.accuracy_m[indices])

    def without(self, dropped: Flags) -> Self:
        return self.take(np.flatnonzero(~dropped)) if dropped.any() else self

    def at(self, indices: Indices) -> Floats:
        return self.xyz.take(indices, axis=1)

    def apart_m(self, these: Indices, those: Indices) -> Floats:
        return length(self.at(these) - self.at(those))

    def steps_m(self) -> Floats:
        return length(np.diff(self.xyz))


def to_xyz(lat: Floats, lon: Floats) -> Floats:
    phi, lam = np.radians(lat), np.radians(lon)
    ring = EARTH_RADIUS_M * np.cos(phi)
    return np.array([ring * np.cos(lam), ring * np.sin(lam), EARTH_RADIUS_M * np.sin(phi)])


def to_degrees(xyz: Floats) -> tuple[Floats, Floats]:
    return np.degrees(np.arctan2(xyz[2], np.hypot(xyz[0], xyz[1]))), np.degrees(np.arctan2(xyz[1], xyz[0]))


def length(vectors: Floats) -> Floats:
    return np.sqrt(vectors[0] ** 2 + vectors[1] ** 2 + vectors[2] ** 2)


def changes(values: NDArray[Any]) -> Flags:
    """True for the first value and for each that differs from the one before."""
    return np.diff(values, prepend=np.nan) != 0


def covered(first: Indices, stop: Indices, size: int) -> Flags:
    """True inside any of the ranges [first, stop)."""
    depth = np.bincount(first, minlength=size + 1) - np.bincount(stop, minlength=size + 1)
    return np.cumsum(depth[:size]) > 0


def runs(flags: Flags) -> tuple[Indices, Indices]:
    """The ranges [first, stop) in which `flags` is true."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def reduce_ranges(operation: np.ufunc, values: NDArray[Any], first: Indices, stop: Indices) -> NDArray[Any]:
    """Reduce the last axis over each of the ordered, non-empty ranges [first, stop)."""
    if not len(first):
        return values[..., :0]
    bounds = np.column_stack((first, stop)).ravel()
    return operation.reduceat(values[..., : bounds[-1]], bounds[:-1], axis=-1)[..., ::2]
