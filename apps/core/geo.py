"""Distances and flat projections on the globe."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_M = 6_371_008.8
METRES_PER_DEGREE = EARTH_RADIUS_M * np.pi / 180

Floats = NDArray[np.float64]


def distance_m(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Any:
    """Haversine distance between scalars or broadcast arrays."""
    phi1, phi2 = np.radians(lat1), np.radians(lat2)
    half_lon = np.radians(np.subtract(lon2, lon1)) / 2
    chord = np.sin((phi2 - phi1) / 2) ** 2 + np.cos(phi1) * np.cos(phi2) * np.sin(half_lon) ** 2
    return 2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(chord, 1)))


def wrap_lon(lon: ArrayLike) -> Any:
    return (np.asarray(lon) + 180) % 360 - 180


def to_metres(lat: ArrayLike, lon: ArrayLike, origin_lat: float, origin_lon: float) -> tuple[Any, Any]:
    """East and north of the origin; good to a few tens of kilometres."""
    east = wrap_lon(np.subtract(lon, origin_lon)) * METRES_PER_DEGREE * np.cos(np.radians(origin_lat))
    return east, np.subtract(lat, origin_lat) * METRES_PER_DEGREE


def from_metres(east: ArrayLike, north: ArrayLike, origin_lat: float, origin_lon: float) -> tuple[Any, Any]:
    """Latitude and longitude; the inverse of `to_metres`."""
    lon = wrap_lon(origin_lon + np.divide(east, METRES_PER_DEGREE * np.cos(np.radians(origin_lat))))
    return origin_lat + np.divide(north, METRES_PER_DEGREE), lon


def is_position(lat: ArrayLike, lon: ArrayLike) -> Any:
    """False for NaN, for values off the globe, and for 0,0, which devices write for "unknown"."""
    return (np.abs(lat) <= 90) & (np.abs(lon) <= 180) & (np.not_equal(lat, 0) | np.not_equal(lon, 0))
