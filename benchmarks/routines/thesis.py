"""The baseline: Carilho (2014). 2-means on the events like each event; the larger cluster's centre is a routine."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from apps.core.geo import Floats
from apps.ontology.place_types import edge_distance
from apps.routines.algorithms.similarity import Moments, similarity
from apps.routines.algorithms.timeline import DAY_MIN, weekday_of
from benchmarks.routines.scoring import SAME_TIME_MIN, Found


def routines_find(moments: Moments, types: list[str], *, threshold: float, fewest: int) -> list[Found]:
    """`fewest` is the smallest neighbourhood that counts. Centres that say the same are reported once."""
    alike = np.array([similarity(moments, index, _edges(own, types)) for index, own in enumerate(types)])
    neighbourhoods = sorted({tuple(np.flatnonzero(row >= threshold)) for row in alike}, key=len, reverse=True)
    routines: list[Found] = []
    for members in (np.array(members) for members in neighbourhoods if len(members) >= fewest):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            labels = KMeans(2, n_init=1, random_state=0).fit_predict(alike[np.ix_(members, members)])
        larger = members[labels == np.bincount(labels).argmax()]
        centre = larger[alike[np.ix_(larger, larger)].sum(axis=1).argmax()]
        weekday = int(weekday_of(moments.clock[centre] // DAY_MIN))
        minute = float(np.mean(moments.clock[larger] % DAY_MIN))
        routine = Found(moments.lat[centre], moments.lon[centre], types[centre], (weekday,), minute)
        if not any(_same(routine, other) for other in routines):
            routines.append(routine)
    return routines


def _edges(own: str, types: list[str]) -> Floats:
    return np.array([edge_distance(own, other) if own and other else np.nan for other in types], dtype=float)


def _same(first: Found, second: Found) -> bool:
    same_place_and_day = (first.lat, first.lon, first.weekdays) == (second.lat, second.lon, second.weekdays)
    return same_place_and_day and abs(first.minute - second.minute) <= SAME_TIME_MIN
