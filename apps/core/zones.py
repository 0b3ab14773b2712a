from functools import cache
from zoneinfo import available_timezones


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones())


def zone_at(lat: float | None, lon: float | None, default: str) -> str:
    """The IANA zone at a position, or `default` where the position or its zone is unknown."""
    if lat is None or lon is None:
        return default
    import tzfpy  # Its boundaries take memory that most processes never need.

    zone = tzfpy.get_tz(lon, lat)
    return zone if zone in zone_names() else default
