"""How often a phone should report, given what its owner seems to be doing."""

from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from apps.core.geo import distance_m

CONTEXTS = ("home", "staying", "walking", "vehicle")
HOME, STAYING, WALKING, VEHICLE = range(4)
HOME_WITHIN_M = 80
NOISE_M = 25
WALKING_ABOVE_M_S = 0.2
VEHICLE_ABOVE_M_S = 2.5
MOVE_MODE = 2
DISPLACEMENT_M = 500  # The default on Android, where the other modes rely on it.

Fix = tuple[float, float, float]  # time_s, lat, lon


class Pace(TypedDict):
    choice: str
    home: list[float] | None
    intervals_s: list[int]  # in the order of CONTEXTS


def context_of(moved_m: ArrayLike, elapsed_s: ArrayLike, from_home_m: ArrayLike) -> Any:
    """Judged from two fixes alone, as it must be while a phone waits for its reply."""
    speed = np.subtract(moved_m, NOISE_M) / np.maximum(elapsed_s, 1)
    signs = [np.less(from_home_m, HOME_WITHIN_M), speed > VEHICLE_ABOVE_M_S, speed > WALKING_ABOVE_M_S]
    return np.select(signs, [HOME, VEHICLE, WALKING], STAYING)


def pace_configuration(pace: Pace | None, previous: Fix | None, latest: Fix) -> dict[str, int] | None:
    """The OwnTracks settings to reply with."""
    if pace is None:
        return None
    time_s, lat, lon = latest
    previous = previous or latest
    from_home_m = distance_m(lat, lon, *pace["home"]) if pace["home"] else np.inf
    context = context_of(distance_m(lat, lon, *previous[1:]), abs(time_s - previous[0]), from_home_m)
    interval_s = pace["intervals_s"][int(context)]
    # Android reads the first interval. iOS reads the second, and also reports after each displacement.
    return {
        "monitoring": MOVE_MODE,
        "moveModeLocatorInterval": interval_s,
        "locatorInterval": interval_s,
        "locatorDisplacement": DISPLACEMENT_M,
    }
