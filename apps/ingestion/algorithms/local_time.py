"""Wall-clock times as instants, in the zone where each was noted."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np

from apps.core.geo import Floats
from apps.core.zones import zone_at

_STEP_S = 900  # Clocks change on a quarter hour.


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
