"""Which place was home when: what carers said, then what the nights show."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from apps.core.geo import Floats, distance_m
from apps.events.algorithms.home import infer_homes
from apps.events.models import Claim, ClaimKind, Place
from apps.events.testimony import Testimony
from apps.ontology.place_types import HOME, is_sensitive
from apps.patients.models import Patient

PIN_M = 150
GARDEN_M = 80


@dataclass(frozen=True)
class Homes:
    """Places are numbers of clusters."""

    root: list[int]  # The cluster that each has been merged into, or itself.
    declared: set[int]  # Home until a carer dates a move.
    inferred: list[tuple[date, int]]
    dated: list[tuple[date, int]]
    absorbed: dict[int, int]  # Unnamed clusters at a home's door, where indoor positions drift to.

    def on(self, day: date) -> set[int]:
        if self.dated and day >= self.dated[0][0]:
            return _latest(self.dated, day)
        return (self.declared | _latest(self.inferred, day)) - {cluster for _, cluster in self.dated[:1]}

    @property
    def present(self) -> set[int]:
        return self.on(date.max)

    def holds(self, cluster: int, stay: Any) -> bool:
        """The stay in which they move belongs to both homes."""
        return any(self.root[cluster] in self.on(moment.date()) for moment in local_times(stay))


def _latest(homes: list[tuple[date, int]], day: date) -> set[int]:
    index = bisect_right(homes, day, key=lambda home: home[0])
    return {homes[index - 1][1]} if index else set()


def local_times(row: Any) -> tuple[datetime, datetime]:
    zone = ZoneInfo(row.zone)
    return datetime.fromtimestamp(row.start_s, zone), datetime.fromtimestamp(row.end_s, zone)


def homes_of(patient: Patient, stays: list[Any], clusters: list[int], centres: Floats, anchors: list[Place]) -> Homes:
    """`clusters` has an entry for each stay; the first `centres` are those of `anchors`."""
    number = {place.id: index for index, place in enumerate(anchors)}
    root = [number.get(place.merged_into_id or place.id, index) for index, place in enumerate(anchors)]
    root += range(len(anchors), len(centres))
    clusters = [root[cluster] for cluster in clusters]
    kinds = (ClaimKind.NAME, ClaimKind.HOME)
    said = Testimony(Claim.objects.standing().filter(patient=patient, kind__in=kinds, place__isnull=False))
    about = [(root[number[claim.place_id]], claim) for claim in said.claims if claim.place_id in number]
    types = {cluster: claim.value["type"] for cluster, claim in about if claim.kind == ClaimKind.NAME}
    moves = {date.fromisoformat(c.value["since"]): cluster for cluster, c in about if c.kind == ClaimKind.HOME}

    declared = {cluster for cluster, kind in types.items() if kind == HOME}
    ruled_out = {cluster for cluster, kind in types.items() if kind not in ("", HOME)}
    if patient.home_lat is not None and patient.home_lon is not None:
        near = distance_m(patient.home_lat, patient.home_lon, centres[:, 0], centres[:, 1]) < PIN_M
        spent: Counter[int] = Counter()
        for stay, cluster in zip(stays, clusters, strict=True):
            if near[cluster] and cluster not in ruled_out:
                spent[cluster] += stay.end_s - stay.start_s
        # A home that the track has yet to visit still keeps a hotel from being taken for it.
        declared |= {cluster for cluster, _ in spent.most_common(1)} or {-1}

    # Becoming home would lift the hold on earlier visits to a hospital, so only a carer can say so.
    held = Place.objects.filter(patient=patient, lat__isnull=False).exclude(guess_type="").filter(detected_home=False)
    for lat, lon, guess in held.values_list("lat", "lon", "guess_type"):
        if is_sensitive(guess):
            ruled_out |= set(np.flatnonzero(distance_m(lat, lon, centres[:, 0], centres[:, 1]) < 30).tolist())  # type: ignore[arg-type]
    visits = [(*local_times(stay), cluster) for stay, cluster in zip(stays, clusters, strict=True)]
    reported = {cluster for stay, cluster in zip(stays, clusters, strict=True) if stay.reported_home} - ruled_out
    inferred = [home for home in infer_homes(visits, declared | reported) if home[1] not in ruled_out]
    declared |= reported - {cluster for _, cluster in inferred}

    absorbed: dict[int, int] = {}
    every = declared - {-1} | {cluster for _, cluster in inferred} | set(moves.values())
    for home in sorted(every):
        at_door = np.flatnonzero(distance_m(*centres[home], centres[:, 0], centres[:, 1]) < GARDEN_M).tolist()  # type: ignore[call-arg]
        absorbed |= {cluster: home for cluster in at_door if cluster >= len(anchors) and cluster not in every}
    return Homes(root, declared, inferred, sorted(moves.items()), absorbed)
