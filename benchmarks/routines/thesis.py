"""The baseline: Carilho (2014). 2-means on the events like each event; the larger cluster's centre is a routine."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from apps.core.geo import Floats
from apps.ontology.place_types import edge_distance
from apps.routines.algorithms.similarity import Moments, similarity
from apps.routines.algorithms.timeline import DAY_MIN, Ints, weekday_of
from benchmarks.routines.scoring import SAME_TIME_MIN, Found


class Baseline:
    def __init__(self, moments: Moments, types: list[str]) -> None:
        self.moments, self.types = moments, types
        self.alike = np.array([similarity(moments, index, _edges(own, types)) for index, own in enumerate(types)])
        self._centres: dict[tuple[int, ...], Found] = {}

    def routines(self, *, threshold: float, fewest: int) -> list[Found]:
        """`fewest` is the smallest neighbourhood that counts. Centres that say the same are reported once."""
        neighbourhoods = {tuple(np.flatnonzero(row >= threshold).tolist()) for row in self.alike}
        routines: list[Found] = []
        for members in sorted((one for one in neighbourhoods if len(one) >= fewest), key=len, reverse=True):
            if members not in self._centres:
                self._centres[members] = self._centre(np.array(members))
            if not any(_same(self._centres[members], other) for other in routines):
                routines.append(self._centres[members])
        return routines

    def _centre(self, members: Ints) -> Found:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            labels = KMeans(2, n_init=1, random_state=0).fit_predict(self.alike[np.ix_(members, members)])
        larger = members[labels == np.bincount(labels).argmax()]
        centre = larger[self.alike[np.ix_(larger, larger)].sum(axis=1).argmax()]
        weekday = int(weekday_of(self.moments.clock[centre] // DAY_MIN))
        minute = float(np.mean(self.moments.clock[larger] % DAY_MIN))
        return Found(self.moments.lat[centre], self.moments.lon[centre], self.types[centre], (weekday,), minute)


def _edges(own: str, types: list[str]) -> Floats:
    return np.array([edge_distance(own, other) if own and other else np.nan for other in types], dtype=float)


def _same(first: Found, second: Found) -> bool:
    same_place_and_day = (first.lat, first.lon, first.weekdays) == (second.lat, second.lon, second.weekdays)
    return same_place_and_day and abs(first.minute - second.minute) <= SAME_TIME_MIN
