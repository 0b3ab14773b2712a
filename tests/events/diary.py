"""Feeds a patient's diary through the real jobs, and reads it back."""

from datetime import UTC, datetime

from apps.core.geo import from_metres
from apps.events.models import Event
from apps.ingestion.changes import changes_note
from apps.ingestion.tracks import track_store
from benchmarks.itinerary import MONDAY_S, Itinerary
from tests.factories import make_media_row
from workers.pipeline import job_kinds
from workers.runner import run_until_idle

LISBON = (38.72, -9.15)


def at(hours):
    return datetime.fromtimestamp(MONDAY_S + hours * 3600, UTC)


def spot(east, north=0):
    lat, lon = from_metres(east, north, *LISBON)
    return {"lat": float(lat), "lon": float(lon)}


def days(*outings, first_day=0):
    """A day for each outing (east, north, minutes): home until 10:00 UTC, there by car, and home again."""
    life = Itinerary(MONDAY_S + first_day * 86400, LISBON)
    for day, (east, north, minutes) in enumerate(outings, first_day):
        life.stay((MONDAY_S + day * 86400 + 36000 - life.now_s) / 60).go(east, north, 8).stay(minutes).go(0, 0, 8)
    return life.stay(300)


def settle(patient):
    later = {kind for kind in job_kinds() if not kind.startswith("events.")}
    run_until_idle(patient.id, leave=later | {"events.name_places"})


def record(patient, fixes, **options):
    track_store(patient=patient, fixes=fixes, source="phone", **options)
    settle(patient)


def photograph(patient, *hours, **fields):
    photos = [make_media_row(patient, at(hour), **fields) for hour in hours]
    changes_note(patient=patient, spans=[(photo.start, photo.start) for photo in photos])
    settle(patient)
    return photos


def listed(patient):
    return list(Event.objects.listed().filter(patient=patient).order_by("start"))


def snapshot(patient):
    """Everything that the diary shows, without ids."""
    events = Event.objects.active().filter(patient=patient).order_by("start", "end")
    facts = ("start", "end", "lat", "lon", "origins", "title", "is_background", "is_ongoing", "is_confirmed", "zone")
    facts += ("confidence", "inferred_s", "trip_distance_m", "trip_mode")
    return [
        (
            *(getattr(event, fact) for fact in facts),
            event.place and (event.place.name, event.place.type, event.place.lat, event.place.lon),
            sorted(photo.start for photo in event.media.all()),
        )
        for event in events.select_related("place").prefetch_related("media")
    ]
