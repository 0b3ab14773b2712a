"""Routes and trips as GeoJSON for the shared map."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from apps.core import geojson
from apps.core.fixes import Fixes
from apps.core.geojson import Feature
from apps.events.home import home_position
from apps.events.models import Place
from apps.patients.models import Patient
from apps.wellbeing.algorithms.motion import runs
from apps.wellbeing.algorithms.ways import OFF, ON, UNSURE, VAGUE_M
from apps.wellbeing.models import Route
from apps.wellbeing.trips import Judged

MOST_POINTS = 400  # of one line


def _line(lat: Any, lon: Any, **properties: Any) -> Feature:
    kept = np.linspace(0, len(lat) - 1, min(len(lat), MOST_POINTS)).astype(int)
    return geojson.line(np.column_stack((lon, lat))[kept].round(5).tolist(), **properties)


def trip_lines(fixes: Fixes, states: Any, name: str = "", kind: str = "route") -> Iterator[Feature]:
    """Coloured by whether each part is on the known ways. Vague fixes would only draw spikes."""
    states = np.where(fixes.accuracy_m > VAGUE_M, UNSURE, ON) if states is None else states
    fixes, states = fixes[states != UNSURE], states[states != UNSURE]
    for start, stop in zip(*runs(states), strict=True):
        part = fixes[max(start - 1, 0) : stop]
        if len(part) > 1:
            yield _line(part.lat, part.lon, kind="off" if states[start] == OFF else kind, id=name)


def judged_lines(judged: Judged) -> Iterator[Feature]:
    """A ride to somewhere new is no worry, so it does not get the colour of one."""
    event = judged.trip.reached
    if event.trip_mode == "vehicle":
        return trip_lines(judged.fixes, None, str(event.id), kind="vehicle")
    return trip_lines(judged.fixes, judged.states, str(event.id))


def route_lines(routes: Iterable[Route]) -> Iterator[Feature]:
    for route in routes:
        for line in map(np.array, route.lines):
            yield _line(line[:, 0], line[:, 1], kind="given", id=str(route.id))


def landmarks(patient: Patient, places: Iterable[Place | None] = ()) -> Iterator[Feature]:
    if home := home_position(patient):
        yield geojson.point(*home, kind="home", label=_("Home"))
    for place in dict.fromkeys(places):
        if place and place.name and not place.is_home and place.lat is not None and place.lon is not None:
            yield geojson.point(place.lat, place.lon, kind="place", label=place.name)
