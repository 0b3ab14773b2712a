"""A day of fixes as bytes: a version, then 16 bytes a fix, exact to a millisecond and about a centimetre."""

from collections.abc import Iterable

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import Floats
from apps.ingestion.algorithms.sources import DAY_S

_VERSION = b"\x01"
_SILENCE_S = 600
_FIX = np.dtype([("ms", "<u4"), ("lat", "<i4"), ("lon", "<i4"), ("accuracy_m", "<f4")])


def rounded(fixes: Fixes) -> Fixes:
    """As they will be after packing, so that repeats can be told before storing."""
    lat, lon = np.rint(fixes.lat * 1e7) / 1e7, np.rint(fixes.lon * 1e7) / 1e7
    return Fixes.of(np.rint(fixes.time_s * 1000) / 1000, lat, lon, fixes.accuracy_m.astype(np.float32))


def pack(day: int, fixes: Fixes) -> bytes:
    rows = np.empty(len(fixes), _FIX)
    rows["ms"] = np.rint(fixes.time_s * 1000) - day * DAY_S * 1000
    rows["lat"], rows["lon"] = np.rint(fixes.lat * 1e7), np.rint(fixes.lon * 1e7)
    rows["accuracy_m"] = fixes.accuracy_m
    return _VERSION + rows.tobytes()


def unpack(day: int, data: bytes | memoryview) -> Fixes:
    if bytes(data[:1]) != _VERSION:
        raise ValueError("This track was stored by a later version.")
    rows = np.frombuffer(data, _FIX, offset=1)
    time_s = (rows["ms"] + np.float64(day * DAY_S * 1000)) / 1000
    return Fixes.of(time_s, rows["lat"] / 1e7, rows["lon"] / 1e7, rows["accuracy_m"])


def pack_spans(fixes: Fixes) -> bytes:
    """The start and end of each run of ordered fixes with no long silence in it."""
    silences = np.flatnonzero(np.diff(fixes.time_s) > _SILENCE_S)
    starts, ends = fixes.time_s[np.append(0, silences + 1)], fixes.time_s[np.append(silences, -1)]
    return np.column_stack((starts, ends)).astype("<f8").tobytes()


def unpack_spans(packed: Iterable[bytes | memoryview]) -> tuple[Floats, Floats]:
    spans = np.frombuffer(b"".join(packed), "<f8").reshape(-1, 2)
    return spans[:, 0], spans[:, 1]
