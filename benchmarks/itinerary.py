"""A scripted journey with known stays, as different trackers would report it."""

from pathlib import Path
from typing import Self

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import from_metres, to_metres
from apps.dashboard.demo.trace import csv_lines

MONDAY_S = 1_748_822_400  # 2 June 2025, 00:00 UTC
ORIGIN = (52.09, 5.12)


class Itinerary:
    """Positions are metres east and north of `origin`."""

    def __init__(self, start_s: float = MONDAY_S + 8 * 3600, origin: tuple[float, float] = ORIGIN) -> None:
        self.origin = origin
        self.corners: list[tuple[float, float, float]] = [(start_s, 0, 0)]
        self.stays: list[tuple[float, float]] = []

    @property
    def now_s(self) -> float:
        return self.corners[-1][0]

    def stay(self, minutes: float) -> Self:
        self.stays.append((self.now_s, self.now_s + minutes * 60))
        return self.halt(minutes)

    def halt(self, minutes: float) -> Self:
        """Stand still without it counting as a stay."""
        self.corners.append((self.now_s + minutes * 60, *self.corners[-1][1:]))
        return self

    def go(self, east: float, north: float = 0, speed_m_s: float = 1.3) -> Self:
        time_s, x, y = self.corners[-1]
        self.corners.append((time_s + float(np.hypot(east - x, north - y)) / speed_m_s, east, north))
        return self

    def fixes(self, every_s: float = 30, noise_m: float = 6, accuracy_m: float | None = 15, seed: int = 0) -> Fixes:
        times, *path = np.transpose(self.corners)
        time_s = np.arange(times[0], times[-1] + 1, every_s).round()
        noise = np.random.default_rng(seed).normal(0, noise_m, (2, len(time_s)))
        east, north = np.array([np.interp(time_s, times, axis) for axis in path]) + noise
        accuracy = None if accuracy_m is None else np.full(len(time_s), accuracy_m)
        return Fixes.of(time_s, *from_metres(east, north, *self.origin), accuracy)


def only_after(fixes: Fixes, moved_m: float) -> Fixes:
    """What a tracker keeps that reports only once it has moved this far."""
    east, north = to_metres(fixes.lat, fixes.lon, fixes.lat[0], fixes.lon[0])
    points, kept = (east + 1j * north).tolist(), [0]
    for index, point in enumerate(points):
        if abs(point - points[kept[-1]]) >= moved_m:
            kept.append(index)
    return fixes[kept]


def write_csv(fixes: Fixes, path: Path) -> None:
    with path.open("w") as file:
        file.writelines(csv_lines(fixes))
