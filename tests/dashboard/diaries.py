"""A small diary with one of everything that its pages show."""

from datetime import timedelta
from types import SimpleNamespace

import numpy as np
from django.urls import reverse

from apps.core.fixes import Fixes
from apps.events.claims import Author, claims_add
from apps.events.edits import describe
from apps.ingestion.tracks import track_store
from tests.factories import NOON, make_event, make_person, make_place

HOUR = timedelta(hours=1)


def url(patient, name, *args):
    return reverse(f"dashboard:{name}", args=[patient.id, *(getattr(arg, "id", arg) for arg in args)])


def undo_last(client, response):
    """Presses the Undo that the response offered."""
    path = list(response.wsgi_request._messages)[-1].extra_tags
    assert client.post(path).status_code == 302


def make_day(patient, noon=NOON, media=()):
    """Home, a named café with a relative's story, an unnamed stop, home."""
    home = make_place(patient, lat=38.71, lon=-9.14, detected_home=True)
    cafe = make_place(patient, "Café Central", "cafe", lat=38.714, lon=-9.145)
    stop = make_place(patient, lat=38.717, lon=-9.138)
    make_event(patient, noon - 14 * HOUR, 13 * 60 + 40, home, detected_background=True, inferred_s=20_000)
    coffee = make_event(patient, noon, 60, cafe, media)
    errand = make_event(patient, noon + 1.5 * HOUR, 30, stop)
    make_event(patient, noon + 2.5 * HOUR, 180, home, detected_background=True)
    rui = make_person(patient, "Rui Costa", relationship="son")
    claims_add(by=Author(person=rui), statements=describe(coffee, people=[rui], story="We shared a custard tart."))
    minutes = np.arange(-30, 160)
    stops, visited = [-20, 0, 60, 90, 120, 150], [home, cafe, cafe, stop, stop, home]
    lat, lon = (np.interp(minutes, stops, [getattr(place, axis) for place in visited]) for axis in ("lat", "lon"))
    track_store(patient=patient, fixes=Fixes.of(noon.timestamp() + minutes * 60, lat, lon), source="test")
    return SimpleNamespace(home=home, cafe=cafe, stop=stop, coffee=coffee, errand=errand, rui=rui, date=noon.date())
