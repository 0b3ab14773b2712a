"""A day's fixes as a few short lines for a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import distance_m
from apps.events.algorithms.trips import is_leap

MOST_POINTS = 2500
STEP_M = 12
WORST_ACCURACY_M = 150
SILENCE_S = 300
SILENT_JUMP_M = 200
MOST_SILENCES = 100


@dataclass(frozen=True)
class Line:
    points: list[list[float]]  # longitude, latitude
    is_inferred: bool


def route_lines(fixes: Fixes, stays: Sequence[tuple[float, float, float, float]]) -> list[Line]:
    """`stays` are start, end, latitude and longitude. Each is drawn as its centre, not as a scribble of noise."""
    moving = ~(fixes.accuracy_m > WORST_ACCURACY_M)
    for start_s, end_s, _, _ in stays:
        moving &= (fixes.time_s < start_s) | (fixes.time_s > end_s)
    centres = [Fixes.of([start_s, end_s], [lat] * 2, [lon] * 2) for start_s, end_s, lat, lon in stays]
    path = Fixes.join([fixes[moving], *centres]).tidy()
    if len(path) < 2:
        return []
    steps_m = distance_m(path.lat[:-1], path.lon[:-1], path.lat[1:], path.lon[1:])
    steps_s = np.diff(path.time_s)
    silences = np.flatnonzero(((steps_s > SILENCE_S) & (steps_m > SILENT_JUMP_M)) | is_leap(steps_m, steps_s))
    silences = np.sort(silences[np.argsort(-steps_m[silences])[:MOST_SILENCES]])
    steps_m[silences] = 0
    travelled_m = np.concatenate(([0], np.cumsum(steps_m)))
    keep = np.diff(travelled_m // max(STEP_M, travelled_m[-1] / MOST_POINTS), prepend=-1) > 0
    keep[[*silences, *(silences + 1), -1]] = True
    points = np.column_stack((path.lon, path.lat)).round(5)
    edges = [0, *(silences + 1), len(path)]
    seen = [Line(points[a:b][keep[a:b]].tolist(), False) for a, b in pairwise(edges)]
    # There and back is drawn once, or the dots would run together.
    jumps = dict.fromkeys(tuple(sorted(map(tuple, points[at : at + 2].tolist()))) for at in silences)
    bridged = [Line([list(point) for point in jump], True) for jump in jumps]
    return [line for line in seen + bridged if any(point != line.points[0] for point in line.points)]
