"""What a phone in the pocket would have recorded of a life."""

from datetime import timedelta

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import METRES_PER_DEGREE, Floats
from apps.dashboard.demo.life.days import Life

_DRIFT_S = 240  # Position errors wander rather than flicker
_WILD_SHARE = 0.004  # Fixes from a cell tower


def fixes_record(life: Life, *, interval_s: float = 60, noise_m: float = 10, gap_share: float = 0.3) -> Fixes:
    """`gap_share` of the stays lose the signal for a part of their time. Silent days have no fixes at all."""
    rng = np.random.default_rng([life.seed, 4])
    path = _path(life)
    gap_edges_s = _gap_edges(life, gap_share, rng)
    recorded = []
    for day in life.days:
        if day in life.silent_days:
            continue
        time_s = np.arange(life.clock_s(day), life.clock_s(day + timedelta(days=1)) - interval_s / 2, interval_s)
        time_s = np.floor(time_s + rng.uniform(0, interval_s / 3, len(time_s)))
        time_s = time_s[np.searchsorted(gap_edges_s, time_s) % 2 == 0]
        if len(time_s):
            recorded.append(_observe(path, time_s, noise_m, rng))
    return Fixes.join(recorded)


def _path(life: Life) -> Fixes:
    """The true position at every corner; between two, it moves in a straight line."""
    home = life.stays[0]
    corners = [Fixes.of([home.start_s], [home.spot.lat], [home.spot.lon])]
    for trip in life.trips:
        route = trip.route
        time_s = trip.start_s + (trip.end_s - trip.start_s) * route.along_m / route.along_m[-1]
        corners.append(Fixes.of(time_s, route.lat, route.lon))
    return Fixes.join(corners)


def _gap_edges(life: Life, gap_share: float, rng: np.random.Generator) -> Floats:
    spans = np.array([(stay.start_s, stay.end_s) for stay in life.stays])
    spans = spans[rng.random(len(spans)) < gap_share]
    parts = np.sort(rng.uniform(0.1, 0.95, spans.shape), axis=1)
    return (spans[:, :1] + parts * np.diff(spans, axis=1)).ravel()


def _observe(path: Fixes, time_s: Floats, noise_m: float, rng: np.random.Generator) -> Fixes:
    count = len(time_s)
    knots_s = np.arange(time_s[0], time_s[-1] + _DRIFT_S, _DRIFT_S)
    spread_m = noise_m * np.interp(time_s, knots_s, rng.lognormal(0, 0.4, len(knots_s)))
    spread_m[rng.random(count) < _WILD_SHARE] *= 25
    north_m, east_m = (
        spread_m * (0.8 * np.interp(time_s, knots_s, rng.normal(size=len(knots_s))) + 0.5 * rng.normal(size=count))
        for _ in range(2)
    )
    lat = np.interp(time_s, path.time_s, path.lat) + north_m / METRES_PER_DEGREE
    lon = np.interp(time_s, path.time_s, path.lon) + east_m / (METRES_PER_DEGREE * np.cos(np.radians(lat)))
    return Fixes(time_s, lat.round(6), lon.round(6), np.ceil(1.5 * spread_m * rng.lognormal(0, 0.2, count)))
