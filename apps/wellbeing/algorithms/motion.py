"""Accelerometer samples as they were reported, and the evenly sampled stretches that the algorithms read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from apps.core.geo import Floats

RATE_HZ = 50
GRAVITY = 9.80665
MIN_RATE_HZ = 8  # Below this, steps are lost between samples.
MAX_GAP_S = 3.0


@dataclass(frozen=True, slots=True)
class Motion:
    time_s: Floats
    accel: Floats  # (n, 3) in m/s², gravity included


@dataclass(frozen=True, slots=True)
class Stretch:
    """A part of a recording without gaps, at RATE_HZ."""

    start_s: float
    accel: Floats

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.accel) / RATE_HZ


def stretches(motion: Motion) -> list[Stretch]:
    """Order the samples, cut them at gaps and resample. Parts under a second, or too sparse to read, are left out."""
    time_s, values = motion.time_s, motion.accel
    if np.any(np.diff(time_s) < 0):
        order = np.argsort(time_s, kind="stable")
        time_s, values = time_s[order], values[order]
    cuts = np.concatenate(([0], np.flatnonzero(np.diff(time_s) > MAX_GAP_S) + 1, [len(time_s)]))
    found = []
    for index in np.flatnonzero(np.diff(cuts) >= MIN_RATE_HZ):
        part = slice(cuts[index], cuts[index + 1])
        start_s = time_s[part][0]
        elapsed_s = time_s[part] - start_s
        if 1 <= elapsed_s[-1] <= len(elapsed_s) / MIN_RATE_HZ:
            found.append(Stretch(float(start_s), _resample(elapsed_s, values[part])))
    return found


def _resample(elapsed_s: Floats, values: Floats) -> Floats:
    step_s = elapsed_s[-1] / (len(elapsed_s) - 1)
    # Watches stamp a burst of samples with the time it was delivered, so only each burst's last stamp is trusted.
    trusted = np.flatnonzero(np.concatenate(([True], np.diff(elapsed_s[1:]) > step_s / 2, [True])))
    elapsed_s = np.interp(np.arange(len(elapsed_s)), trusted, elapsed_s[trusted])
    samples_per_step = round(1 / (step_s * RATE_HZ))
    if samples_per_step > 1:  # Against aliasing.
        values = moving_mean(values, samples_per_step)
    grid_s = np.arange(int(elapsed_s[-1] * RATE_HZ + 0.01) + 1) / RATE_HZ
    return np.column_stack([np.interp(grid_s, elapsed_s, column) for column in values.T])


def moving_mean(values: Any, width: int) -> Any:
    """The centred mean of `width` rows, with the first and last row repeated past the ends."""
    padded = np.concatenate((values[:1].repeat(width // 2 + 1, 0), values, values[-1:].repeat((width - 1) // 2, 0)))
    total = np.cumsum(padded, axis=0, dtype=np.float64)
    return (total[width:] - total[:-width]) / width


def tremor(accel: Floats) -> Floats:
    """How much the device shakes, in m/s², for each sample."""
    return moving_mean(length(accel - moving_mean(accel, RATE_HZ // 2)), RATE_HZ)


def length(vectors: Any) -> Any:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def unit(vectors: Any) -> Any:
    return vectors / np.maximum(length(vectors), 1e-9)[..., None]


def runs(values: Any) -> tuple[Any, Any]:
    """Where each run of equal values starts and stops (exclusive)."""
    edges = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1], [True])))
    return (edges[:-1], edges[1:]) if len(values) else (edges[:0], edges[:0])
