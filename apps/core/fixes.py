"""Positions in time as parallel arrays: what readers produce and algorithms consume."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from apps.core.geo import Floats


@dataclass(frozen=True, slots=True)
class Fixes:
    time_s: Floats  # Unix time
    lat: Floats
    lon: Floats
    accuracy_m: Floats  # NaN where unknown

    @classmethod
    def of(cls, time_s: ArrayLike, lat: ArrayLike, lon: ArrayLike, accuracy_m: ArrayLike | None = None) -> Self:
        accuracy = np.full(np.shape(time_s), np.nan) if accuracy_m is None else accuracy_m
        return cls(*(np.asarray(column, dtype=np.float64) for column in (time_s, lat, lon, accuracy)))

    @classmethod
    def empty(cls) -> Self:
        return cls.of([], [], [])

    @classmethod
    def join(cls, parts: Iterable["Fixes"]) -> Self:
        columns = zip(cls.empty().columns, *(part.columns for part in parts), strict=True)
        return cls(*(np.concatenate(column) for column in columns))

    @property
    def columns(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.time_s, self.lat, self.lon, self.accuracy_m

    def __len__(self) -> int:
        return len(self.time_s)

    def __getitem__(self, selection: Any) -> Self:
        return type(self)(*(column[selection] for column in self.columns))

    def between(self, start_s: float, end_s: float) -> Self:
        """The fixes with start <= time <= end. They must be in order."""
        return self[np.searchsorted(self.time_s, start_s) : np.searchsorted(self.time_s, end_s, side="right")]

    def tidy(self) -> Self:
        """In time order without repeats. Ties are broken by value, so that arrival order leaves no trace."""
        if np.all(np.diff(self.time_s) > 0):
            return self
        ordered = self[np.lexsort((self.accuracy_m, self.lon, self.lat, self.time_s))]
        differs = (np.diff(ordered.time_s) != 0) | (np.diff(ordered.lat) != 0) | (np.diff(ordered.lon) != 0)
        return ordered[np.concatenate(([True], differs))]
