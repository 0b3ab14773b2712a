"""Gives every sighting its place, and marks the time at home."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef

from apps.core.batches import batches
from apps.core.geo import Floats, distance_m
from apps.events.algorithms.clusters import cluster_visits, visit_reach_m
from apps.events.algorithms.home import nights_of
from apps.events.detection.homes import homes_of, local_times
from apps.events.detection.sightings import STAY_SOURCES, changes_to
from apps.events.detection.spans import Span
from apps.events.models import Claim, ClaimKind, Event, Place, Sighting
from apps.events.refold import places_refold
from apps.patients.models import Patient

SAME_PLACE_M = 120
COLUMNS = ["id", "source", "start_s", "end_s", "zone", "lat", "lon", "radius_m", "reported_name", "reported_home"]


def placing_inputs(rows: Iterable[Sighting]) -> list[tuple[Any, ...]]:
    """All that places depend on. It is rounded, so that most new fixes change none of it."""
    shown = [row for row in rows if not row.is_overlooked and row.lat is not None]
    return sorted(
        (row.start_s, row.source, *spot, row.reported_name, row.reported_home, len(nights_of(*local_times(row))))
        for row, spot in zip(shown, _spots(shown).T.tolist(), strict=True)
    )


def _spots(rows: list[Any]) -> Floats:
    table = np.array([(row.lat, row.lon, row.radius_m, row.end_s - row.start_s) for row in rows]).reshape(-1, 4).T
    return np.array([table[0].round(4), table[1].round(4), visit_reach_m(table[2], table[3]).round(-1)])


def places_update(patient: Patient) -> list[Span]:
    """Returns the spans of the sightings that changed. Places that someone has spoken of never move."""
    shown = Sighting.objects.filter(patient=patient, is_overlooked=False).order_by("start_s", "source", "key")
    everything: list[Any] = list(shown.values_list(*COLUMNS, "place_id", "at_home", named=True))
    stays = [row for row in everything if row.source in STAY_SOURCES]
    loose = [row for row in everything if row.source not in STAY_SOURCES and row.lat is not None]
    stored = list(Place.objects.filter(patient=patient).exclude(lat=None).order_by("lat", "lon", "created_at"))
    spoken_of = _spoken_of(patient)
    anchors = [place for place in stored if place.id in spoken_of]

    # Pictures may join a place or found one, but never shift where stays have put it.
    of_stays, centres = cluster_visits(*_spots(stays), np.reshape([(p.lat, p.lon) for p in anchors], (-1, 2)))  # type: ignore[call-arg]
    homes = homes_of(patient, stays, of_stays.tolist(), centres, anchors)
    of_loose, centres = cluster_visits(*_spots(loose), centres)  # type: ignore[call-arg]
    visits: dict[int, list[Any]] = defaultdict(list)
    for row, cluster in zip(stays + loose, [*of_stays.tolist(), *of_loose.tolist()], strict=True):
        visits[homes.absorbed.get(cluster, cluster)].append(row)

    free = [place for place in stored if place.id not in spoken_of]
    found = {cluster: centres[cluster] for cluster in visits if cluster >= len(anchors)}
    places = dict(enumerate(anchors)) | _identify(patient, found, free)
    wanted = {place.id: {"detected_home": False, "reported_name": ""} for place in stored}
    for cluster, place in places.items():
        names = Counter(row.reported_name for row in visits[cluster] if row.reported_name)
        values: dict[str, Any] = {"reported_name": max(sorted(names), key=names.__getitem__, default="")}
        values["detected_home"] = cluster in homes.present
        if cluster in found:
            values["lat"], values["lon"] = found[cluster].tolist()
            values["radius_m"] = float(np.median(_spots(visits[cluster])[2]))
        wanted[place.id] = values
    _places_write({place.id: place for place in [*stored, *places.values()]}, wanted)

    moves: dict[tuple[UUID | None, bool], list[Any]] = defaultdict(list)
    for cluster, rows in visits.items():
        for row in rows:
            at_home = row.source in STAY_SOURCES and homes.holds(cluster, row)
            if (row.place_id, row.at_home) != (places[cluster].id, at_home):
                moves[places[cluster].id, at_home].append(row)
    moves[None, False] = [row for row in everything if row.lat is None and row.place_id]
    for (place_id, at_home), rows in moves.items():
        for batch in batches(row.id for row in rows):
            Sighting.objects.filter(id__in=batch).update(place_id=place_id, at_home=at_home)
    return [(row.start_s, row.end_s) for rows in moves.values() for row in rows]


def places_prune(patient: Patient) -> None:
    """Removes the places that nothing leads to any more."""
    place = OuterRef("pk")
    unused = Place.objects.filter(
        ~Exists(Sighting.objects.filter(place=place, is_overlooked=False)),
        ~Exists(Event.objects.filter(place=place)),
        ~Exists(Event.objects.filter(detected_place=place)),
        ~Exists(Place.objects.filter(merged_into=place)),
        ~Exists(Claim.objects.filter(place=place)),
        patient=patient,
        lat__isnull=False,
    )
    for batch in batches(set(unused.values_list("id", flat=True)) - _spoken_of(patient)):
        with transaction.atomic():
            unused.filter(id__in=batch).delete()


def _spoken_of(patient: Patient) -> set[UUID]:
    claims = Claim.objects.standing().filter(patient=patient)
    targets = claims.filter(kind__in=(ClaimKind.PLACE, ClaimKind.MERGE)).values_list("value__id", flat=True)
    return {*claims.exclude(place=None).values_list("place_id", flat=True), *map(UUID, targets)}


def _identify(patient: Patient, centres: dict[int, Floats], free: list[Place]) -> dict[int, Place]:
    """The nearest existing place for each cluster, so that links and guesses last; else a new, unsaved one."""
    lat, lon = np.reshape([(place.lat, place.lon) for place in free], (-1, 2)).T
    pairs = []
    for cluster, centre in centres.items():
        first, stop = np.searchsorted(lat, [centre[0] - 0.002, centre[0] + 0.002])
        apart_m = distance_m(*centre, lat[first:stop], lon[first:stop])  # type: ignore[call-arg]
        pairs += [(apart_m[index], cluster, first + index) for index in np.flatnonzero(apart_m < SAME_PLACE_M)]
    places: dict[int, Place] = {}
    taken = set()
    for _, cluster, index in sorted(pairs):
        if cluster not in places and index not in taken:
            places[cluster] = free[index]
            taken.add(index)
    return {cluster: places.get(cluster) or Place(patient=patient) for cluster in centres}


def _places_write(places: dict[UUID, Place], wanted: dict[UUID, Any]) -> None:
    changed = [(places[one], changes) for one, values in wanted.items() if (changes := changes_to(places[one], values))]
    for batch in batches(changed):
        with transaction.atomic():
            new = [place for place, _ in batch if place._state.adding]
            for place, changes in batch:
                if "reported_name" in changes and place.guess_name in ("", place.reported_name):
                    changes["guess_name"] = changes["reported_name"]
                if place._state.adding:
                    place.__dict__.update(changes)
                else:
                    Place.objects.filter(id=place.id).update(**changes)
            Place.objects.bulk_create(new)
    places_refold(place.id for place, changes in changed if "detected_home" in changes)
