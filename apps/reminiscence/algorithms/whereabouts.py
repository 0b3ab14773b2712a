"""Whether the person is at home now, and when they came back."""

from datetime import UTC, datetime

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import distance_m
from apps.reminiscence.algorithms.fitting import Situation

HOME_M = 150
USABLE_ACCURACY_M = 200
SILENT_S = 45 * 60
# A stray fix or a step into the street is not an outing to come back from.
SHORTEST_OUTING_S = 10 * 60


def situation_from(fixes: Fixes, home: tuple[float, float], now_s: float) -> Situation:
    fixes = fixes[~(fixes.accuracy_m > USABLE_ACCURACY_M)]
    if not len(fixes) or now_s - fixes.time_s[-1] > SILENT_S:
        return Situation()
    away = distance_m(fixes.lat, fixes.lon, *home) > HOME_M + np.nan_to_num(fixes.accuracy_m)
    if away[-1]:
        return Situation(at_home=False if away[-2:].all() else None)
    edges = np.flatnonzero(np.diff(np.concatenate(([False], away))))
    for left, returned in edges.reshape(-1, 2)[::-1]:
        if fixes.time_s[returned - 1] - fixes.time_s[left] >= SHORTEST_OUTING_S:
            return Situation(at_home=True, came_back_at=datetime.fromtimestamp(fixes.time_s[returned], UTC))
    return Situation(at_home=True)
