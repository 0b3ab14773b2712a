"""A carer's settings for detection, and what they would do to the latest days."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
from django.db import transaction

from apps.core.geo import distance_m
from apps.core.jobs import job_enqueue
from apps.events.algorithms.visits import overlap_s
from apps.events.detection.homes import GARDEN_M
from apps.events.detection.run import everything_redetect
from apps.events.detection.sightings import sealed_until_s
from apps.events.detection.spans import DAY_S
from apps.events.detection.staying import history_of, neighbourhood, stay_sightings
from apps.events.models import Detection, Event, Place, Sighting
from apps.ingestion.changes import moment
from apps.patients.models import Patient

PREVIEW_DAYS = 14


@dataclass(frozen=True)
class Outing:
    start: datetime  # in the zone of the place
    duration_s: float
    place_name: str


@dataclass(frozen=True)
class Preview:
    until: datetime
    count: int
    added: list[Outing]
    dropped: list[Outing]


@transaction.atomic
def detection_configure(*, patient: Patient, shortest_s: int, eagerness: float, learns: bool) -> None:
    values = {"shortest_s": shortest_s, "eagerness": eagerness, "learns": learns}
    Detection.objects.update_or_create(patient=patient, defaults=values)
    everything_redetect(patient=patient)
    job_enqueue("events.learn", patient_id=patient.id)


def detection_preview(*, patient: Patient, shortest_s: int, eagerness: float, learns: bool) -> Preview | None:
    """How the stays of the last fortnight with fixes would change; None if there are no fixes. Stores nothing."""
    history_s, sealed_s = history_of(patient), sealed_until_s(patient)
    if history_s[0] == history_s[1]:
        return None
    span = max(history_s[1] - PREVIEW_DAYS * DAY_S, history_s[0], sealed_s), history_s[1]
    detection = Detection.of(patient)
    detection.shortest_s, detection.eagerness, detection.learns = shortest_s, eagerness, learns
    near = neighbourhood(patient, detection, history_s, span)
    rows = stay_sightings(patient, detection, near, sealed_s)
    proposed = [row for row in rows if not row.is_overlooked and row.end_s > span[0]]
    shown = Sighting.objects.filter(patient=patient, is_overlooked=False, end_s__gt=span[0]).order_by("start_s")
    present = [row for row in shown if row.is_stay]

    # Events that someone has spoken of stay as they are, whatever the settings.
    spoken_of = Event.objects.filter(
        patient=patient, detected_end__gt=moment(span[0]), claims__isnull=False, claims__withdrawn_at=None
    )
    fixed = [
        (e.detected_start.timestamp(), e.detected_end.timestamp())
        for e in spoken_of
        if e.detected_start and e.detected_end
    ]
    places = list(Place.objects.filter(patient=patient, lat__isnull=False).select_related("merged_into"))

    def outings(these: list[Sighting], unless_in: list[Sighting]) -> list[Outing]:
        taken = [*fixed, *((row.start_s, row.end_s) for row in unless_in)]
        alone = [row for row in these if all(overlap_s((row.start_s, row.end_s), one) <= 0 for one in taken)]
        return [_outing(row, place) for row in alone if not ((place := _place_at(row, places)) and place.is_home)]

    added, dropped = outings(proposed, present), outings(present, proposed)
    listed = Event.objects.listed().filter(patient=patient, end__gt=moment(span[0]), start__lte=moment(span[1]))
    return Preview(moment(span[1]), listed.count() + len(added) - len(dropped), added, dropped)


def _place_at(row: Sighting, places: list[Place]) -> Place | None:
    if not places or row.lat is None or row.lon is None:
        return None
    away_m = distance_m(row.lat, row.lon, *np.array([(place.lat, place.lon) for place in places]).T)
    nearest = places[away_m.argmin()]
    return nearest.merged_into or nearest if away_m.min() < GARDEN_M else None


def _outing(row: Sighting, place: Place | None) -> Outing:
    start = moment(row.start_s).astimezone(ZoneInfo(row.zone))
    return Outing(start, row.end_s - row.start_s, place.name if place else "")
