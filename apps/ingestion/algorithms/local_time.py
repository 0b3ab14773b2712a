"""Wall-clock times as instants, in the zone where each was noted."""

from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import Floats
from apps.core.zones import zone_at

_STEP_S = 900  # Clocks change on a quarter hour.
_MAX_WAITING = 1_000_000


class WallClock:
    """Takes one device's fixes in pieces. The last day waits for the next piece, so no repeated hour is cut in two."""

    def __init__(self) -> None:
        self._waiting = Fixes.empty()

    def settled(self, fixes: Fixes) -> Fixes:
        fixes = Fixes.join([self._waiting, fixes])
        days = fixes.time_s // 86_400
        end = max(np.flatnonzero(days != days[-1]).max(initial=-1) + 1, len(fixes) - _MAX_WAITING)
        self._waiting = Fixes.join([fixes[end:]])  # A copy, which lets the rest be freed.
        return _in_utc(fixes[:end])

    def rest(self) -> Fixes:
        return _in_utc(self._waiting)


def _in_utc(fixes: Fixes) -> Fixes:
    return replace(fixes, time_s=instants_of(fixes.time_s, fixes.lat, fixes.lon)) if len(fixes) else fixes


def instants_of(wall_s: Floats, lat: Floats, lon: Floats) -> Floats:
    """All values must be valid. In the hour that autumn repeats, the order of the rows tells the two apart."""
    cells, cell_of = np.unique(np.round(lat, 2) + 1j * np.round(lon, 2), return_inverse=True)
    zones, zone_of_cell = np.unique([zone_at(cell.real, cell.imag, "UTC") for cell in cells], return_inverse=True)
    slots, slot_of = np.unique(wall_s // _STEP_S + 1j * zone_of_cell[cell_of], return_inverse=True)
    clocks = [
        datetime.fromtimestamp(slot.real * _STEP_S, UTC).replace(tzinfo=ZoneInfo(zones[int(slot.imag)]))
        for slot in slots
    ]
    first, second = (
        np.array([clock.replace(fold=fold).timestamp() for clock in clocks])[slot_of] + wall_s % _STEP_S
        for fold in (0, 1)
    )
    order = slice(None, None, 1 if np.sum(np.sign(np.diff(wall_s))) >= 0 else -1)
    repeated = np.flatnonzero(second > first)[order]
    for night in np.split(repeated, np.flatnonzero(np.abs(np.diff(wall_s[repeated])) > 7200) + 1):
        later = night[1:][np.cumsum(np.diff(wall_s[night]) < 0) > 0]
        first[later] = second[later]
    return first
