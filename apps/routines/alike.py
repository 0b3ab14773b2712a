"""Times like this one."""

from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np

from apps.core.dates import Precision
from apps.core.geo import distance_m
from apps.events.models import Event, Place
from apps.ontology.place_types import edge_distance
from apps.routines.algorithms.similarity import Moments, similarity
from apps.routines.algorithms.timeline import clock_of
from apps.routines.reading import type_of

_LEAST_ALIKE = 0.65
_RELATED_EDGES, _RELATED_M = 2, 300
_MOST_CANDIDATES = 500  # On each side in time


def times_like(event: Event, *, most: int = 4) -> list[tuple[Event, float]]:
    """The most alike other events, by place and time, with their likeness from 0 to 1."""
    if event.precision != Precision.TIME or event.start is None or event.place is None or event.is_background:
        return []
    edges_to = _related_places(event.place)
    others = Event.objects.listed().filter(patient=event.patient_id, place__in=edges_to, precision=Precision.TIME)
    columns = others.exclude(id=event.id).values_list("id", "start", "lat", "lon", "place_id")
    rows = [
        (event.id, event.start, event.lat, event.lon, event.place_id),
        *columns.filter(start__lt=event.start).order_by("-start")[:_MOST_CANDIDATES],
        *columns.filter(start__gte=event.start).order_by("start")[:_MOST_CANDIDATES],
    ]
    ids, starts, lats, lons, place_ids = zip(*rows, strict=True)
    clock = clock_of([start.timestamp() for start in starts if start], ZoneInfo(event.zone))
    moments = Moments(clock, np.array(lats, dtype=float), np.array(lons, dtype=float))
    alike = similarity(moments, 0, np.array([edges_to[place_id] for place_id in place_ids]))
    best = [index for index in 1 + np.argsort(-alike[1:], kind="stable")[:most] if alike[index] >= _LEAST_ALIKE]
    found = Event.objects.select_related("place").prefetch_related("people").in_bulk([ids[index] for index in best])
    return [(found[ids[index]], float(alike[index])) for index in best]


def _related_places(own: Place) -> dict[UUID, float]:
    """Places of a near type, or close by, with their distance in the tree; NaN where a type is unknown."""
    related: dict[UUID, float] = {own.id: 0}
    places = list(Place.objects.filter(patient=own.patient_id, merged_into=None).exclude(id=own.id))
    lat, lon = np.array([(place.lat, place.lon) for place in (own, *places)], dtype=float).T
    for place, metres in zip(places, distance_m(lat[0], lon[0], lat[1:], lon[1:]), strict=True):
        edges = edge_distance(type_of(own), type_of(place)) if type_of(own) and type_of(place) else np.nan
        if edges <= _RELATED_EDGES or metres <= _RELATED_M:
            related[place.id] = edges
    return related
