"""GeoJSON for the map part. docs/design-system.md lists the properties that it draws."""

from collections.abc import Iterable
from typing import Any

Feature = dict[str, Any]
DECIMALS = 5  # About a metre.


def _feature(shape: str, coordinates: Any, properties: dict[str, Any]) -> Feature:
    return {"type": "Feature", "geometry": {"type": shape, "coordinates": coordinates}, "properties": properties}


def point(lat: float, lon: float, **properties: Any) -> Feature:
    return _feature("Point", [round(lon, DECIMALS), round(lat, DECIMALS)], properties)


def line(lon_lat_pairs: list[list[float]], **properties: Any) -> Feature:
    return _feature("LineString", lon_lat_pairs, properties)


def collection(*groups: Iterable[Feature]) -> Feature | None:
    """None when there is nothing to draw."""
    features = [feature for group in groups for feature in group]
    return {"type": "FeatureCollection", "features": features} if features else None
