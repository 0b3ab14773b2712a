"""The diary as plain data for scripts. Unknown values are None."""

from collections import defaultdict
from typing import Any

from django.db.models import F

from apps.core.dates import local_iso
from apps.events.models import Event
from apps.ingestion.live.inbox import inbox_file
from apps.ingestion.tracks import track_count
from apps.media.models import Media
from apps.patients.models import Patient
from apps.questions import selectors as questions
from apps.routines import selectors as routines


def diary_export(patient: Patient) -> dict[str, Any]:
    inbox_file(patient=patient)  # Live fixes count from the moment that they are acknowledged.
    return {
        "fixes": track_count(patient),
        "events": _events(patient),
        "questions": questions.export_rows(patient),
        "routines": routines.export_rows(patient),
    }


def _names_by_event(ties: Any, name: str) -> dict[Any, list[str]]:
    names = defaultdict(list)
    for event_id, text in ties.order_by(name).values_list("event_id", name):
        names[event_id].append(text)
    return names


def _events(patient: Patient) -> list[dict[str, Any]]:
    people = _names_by_event(Event.people.through.objects.filter(event__patient=patient), "person__name")
    pictures = Event.media.through.objects.filter(event__patient=patient, media__is_removed=False)
    photos = _names_by_event(pictures.exclude(media__kind=Media.Kind.AUDIO), "media__name")
    events = (
        Event.objects.listed()
        .filter(patient=patient)
        .select_related("place")
        .order_by(F("start").asc(nulls_last=True), "end", "id")
    )
    return [
        {
            "id": str(event.id),
            "start": local_iso(event.start, event.zone),
            "end": local_iso(event.end, event.zone),
            "precision": event.precision,
            "lat": event.lat,
            "lon": event.lon,
            "title": event.title or None,
            "place": (event.place.name or None) if event.place else None,
            "people": people[event.id],
            "photos": photos[event.id],
            "confirmed": event.is_confirmed,
            "ongoing": event.is_ongoing,
            "confidence": event.confidence,
            "inferred_s": event.inferred_s,
        }
        for event in events
    ]
