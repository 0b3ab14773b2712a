"""Made-up fixes as the CSV that a tracker would export."""

from collections.abc import Iterator

import numpy as np

from apps.core.fixes import Fixes

_ROWS_AT_ONCE = 100_000


def csv_lines(fixes: Fixes) -> Iterator[str]:
    yield "time,lat,lon,accuracy\n"
    for first in range(0, len(fixes), _ROWS_AT_ONCE):
        time_s, *columns = fixes[first : first + _ROWS_AT_ONCE].columns
        times = np.datetime_as_string(time_s.astype("datetime64[s]")).tolist()
        for time, lat, lon, accuracy_m in zip(times, *(column.tolist() for column in columns), strict=True):
            yield f"{time}Z,{lat:.6f},{lon:.6f},{accuracy_m:.0f}\n"
