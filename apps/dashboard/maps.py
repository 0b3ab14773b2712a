"""Pins for events, places and photos."""

from collections.abc import Iterable
from typing import Any

from apps.core.geo import distance_m
from apps.core.geojson import Feature, point
from apps.core.paths import path_to
from apps.events.home import present_home
from apps.events.labels import event_title, place_title
from apps.events.models import Event, Place
from apps.media.models import Media

HOME_SHOWN_M = 20_000
MOST_PHOTO_PINS = 40


def pin(row: Event | Place | Media, **properties: Any) -> list[Feature]:
    """No feature where the position is unknown."""
    if row.lat is None or row.lon is None:
        return []
    return [point(row.lat, row.lon, **properties)]


def _kind(place: Place | None) -> str:
    return "home" if place and place.is_home else "place" if place and place.name else "guess"


def place_pin(place: Place) -> list[Feature]:
    url = path_to("dashboard:place", place.patient_id, place.id)
    label = place_title(place) if place.name or place.is_home else ""
    return pin(place, kind=_kind(place), label=label, url=url, id=place.id)


def event_pin(event: Event, number: int | str = "") -> list[Feature]:
    url = path_to("dashboard:event", event.patient_id, event.id)
    return pin(
        event, kind=_kind(event.place), label=event_title(event), url=url, id=event.place_id or event.id, number=number
    )


def photo_pins(pictures: Iterable[Media]) -> list[Feature]:
    """One picture for each spot, roughly 100 m across."""
    spots = {
        (round(one.lat, 3), round(one.lon, 3)): one
        for one in pictures
        if one.lat is not None and one.lon is not None and one.kind == Media.Kind.PHOTO
    }
    return [
        feature
        for one in list(spots.values())[:MOST_PHOTO_PINS]
        for feature in pin(one, kind="photo", image=path_to("media:file", one.patient_id, one.id, "thumb"))
    ]


def home_pin(beside: Event | Place) -> list[Feature]:
    """Home gives a map with no streets its bearings, unless it is so far off that it would shrink the rest."""
    home = present_home(beside.patient)
    if home is None or home.lat is None or home.lon is None or beside.lat is None or beside.lon is None:
        return []
    is_home = home.id in (beside.id, getattr(beside, "place_id", None))
    return [] if is_home or distance_m(home.lat, home.lon, beside.lat, beside.lon) > HOME_SHOWN_M else place_pin(home)
