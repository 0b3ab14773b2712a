"""Groups visits into places. The result depends on the set of visits, never on their order."""

import numpy as np

from apps.core.geo import Floats
from apps.events.algorithms.track import Indices, length, to_degrees, to_xyz

DOORSTEP_M = 30
BRIEF_S = 600
BRIEF_SLACK_M = 50
FARTHEST_REACH_M = 600
CROWD_M = 30


def visit_reach_m(radius_m: Floats, duration_s: Floats) -> Floats:
    """How far from a place a visit to it may seem to be. A brief one may be wherever there was room to park."""
    return np.minimum(DOORSTEP_M + radius_m + np.where(duration_s < BRIEF_S, BRIEF_SLACK_M, 0), FARTHEST_REACH_M)


def cluster_visits(lat: Floats, lon: Floats, reach_m: Floats, anchors: Floats) -> tuple[Indices, Floats]:
    """Each visit's place, and the (lat, lon) rows of the places, which begin with `anchors`, the known ones.

    The sharpest, most crowded visits found places, and every visit joins the nearest. Unlike with
    DBSCAN, a row of shops does not chain into one place.
    """
    spots, spot_of, count = np.unique(
        np.column_stack((lat, lon, reach_m)), axis=0, return_inverse=True, return_counts=True
    )
    xyz, reach_m = to_xyz(spots[:, 0], spots[:, 1]), spots[:, 2]
    _, cell = np.unique(np.floor(xyz / CROWD_M), axis=1, return_inverse=True)
    crowd = np.bincount(cell, count)[cell]

    # Spots are sorted by latitude, so those near a centre are one slice.
    band = np.degrees(FARTHEST_REACH_M / 6.3e6)
    place_of, nearest_m = np.full(len(spots), -1), np.full(len(spots), np.inf)
    centres: list[tuple[float, float]] = []

    def found(centre_lat: float, centre_lon: float) -> None:
        near = slice(*np.searchsorted(spots[:, 0], [centre_lat - band, centre_lat + band]))
        away_m = length(xyz[:, near] - to_xyz(np.array([centre_lat]), np.array([centre_lon])))
        wins = away_m < np.minimum(reach_m[near], nearest_m[near])
        place_of[near][wins], nearest_m[near][wins] = len(centres), away_m[wins]
        centres.append((centre_lat, centre_lon))

    for anchor in anchors:
        found(*anchor)
    for spot in np.lexsort((-crowd, reach_m // BRIEF_SLACK_M)).tolist():
        if place_of[spot] < 0:
            found(*spots[spot, :2])

    weight = count / reach_m**2
    sums = np.array([np.bincount(place_of, axis * weight, minlength=len(centres)) for axis in xyz], dtype=float)
    means = np.column_stack(to_degrees(sums))[len(anchors) :].round(6)
    return place_of[spot_of], np.vstack((anchors, means))
