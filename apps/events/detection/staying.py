"""From fixes and reported visits to sightings of stays."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from apps.core.zones import zone_at
from apps.events.algorithms.neighbourhood import Neighbourhood, detect_around
from apps.events.algorithms.personal import verdicts
from apps.events.algorithms.stays import SILENCE_S, Stay
from apps.events.algorithms.trips import arrivals
from apps.events.algorithms.visits import combine, visit_stay
from apps.events.detection.placing import placing_inputs
from apps.events.detection.sightings import STAY_SOURCES, sealed_until_s, sightings_replace, starting_in
from apps.events.detection.spans import DAY_S, Span, hull, joined, moments
from apps.events.models import Detection, Origin, Sighting
from apps.events.models.detection import STAY_FIELDS
from apps.ingestion.observations import visits_between
from apps.ingestion.tracks import track_read, track_span
from apps.patients.models import Patient, Pause

CHUNK_S = 90 * DAY_S  # Bounds the fixes in memory.
FIELDS = [*STAY_FIELDS, "zone", "is_overlooked", "personal_confidence", "is_visit", "reported_name", "reported_home"]
FIELDS += ["trip_start_s", "trip_distance_m", "trip_mode"]


def stays_update(patient: Patient, detection: Detection, spans: list[Span]) -> tuple[list[Span], bool]:
    """Detects again around each changed span. Returns the spans whose sightings changed, and whether places may."""
    history_s, sealed_s = history_of(patient), sealed_until_s(patient)
    changed, moved, done_s = [], False, float("-inf")
    for chunk in _chunks(spans, history_s):
        if done_s == float("inf"):
            break
        near = neighbourhood(patient, detection, history_s, chunk)
        own = max(near.start_s, done_s, sealed_s), near.end_s
        fresh = [row for row in stay_sightings(patient, detection, near, sealed_s) if own[0] <= row.start_s < own[1]]
        stored = list(starting_in(patient, own).filter(source__in=STAY_SOURCES))
        moved |= placing_inputs(stored) != placing_inputs(fresh)
        changed += sightings_replace(stored, fresh, FIELDS)
        done_s = max(done_s, near.end_s)
    # Whatever has been heard since, a sealed stay is over.
    if patient.sealed_before:
        sealed = Sighting.objects.filter(patient=patient, ongoing=True, start_s__lt=sealed_s)
        changed += sealed.values_list("start_s", "end_s")
        sealed.update(ongoing=False)
    return changed, moved


def _chunks(spans: list[Span], history_s: Span) -> Iterator[Span]:
    """A change beyond either end of the track is dealt with from that end."""
    for start_s, end_s in joined(map(tuple, np.clip(spans, *history_s).tolist())):
        for from_s in np.arange(start_s, end_s + 1, CHUNK_S).tolist():
            yield from_s, min(from_s + CHUNK_S, end_s)


def history_of(patient: Patient) -> Span:
    first, last = track_span(patient) or moments((0, 0))
    return first.timestamp(), last.timestamp()


def neighbourhood(patient: Patient, detection: Detection, history_s: Span, span: Span) -> Neighbourhood:
    pauses = Pause.objects.filter(patient=patient).order_by("start").values_list("start", "end")
    cuts_s = [start.timestamp() for start, end in pauses if end and (end - start).total_seconds() > SILENCE_S]
    return detect_around(lambda *ends: track_read(patient, *moments(ends)), history_s, span, detection.settings, cuts_s)


def stay_sightings(patient: Patient, detection: Detection, near: Neighbourhood, sealed_s: float) -> list[Sighting]:
    """Unsaved, in order. Those outside the neighbourhood are only context."""
    stops = [
        stop if stop.start_s >= sealed_s else replace(stop, start_s=sealed_s, inferred_s=0)
        for stop in near.stops
        if stop.start_s >= sealed_s or stop.end_s - sealed_s >= detection.shortest_s
    ]
    judged = list(zip(stops, verdicts(stops, detection.settings, detection.personal_model), strict=True))
    kept = [(stop, belief) for stop, (is_kept, belief) in judged if is_kept]
    reach = hull([(near.start_s, near.end_s), *((stop.start_s, stop.end_s) for stop in stops)])
    visits = [
        visit
        for visit in visits_between(patient, *moments(reach))
        if visit.level == 0 and (visit.end - visit.start).total_seconds() >= detection.shortest_s
    ]
    reported = [visit_stay(visit.start.timestamp(), visit.end.timestamp(), visit.lat, visit.lon) for visit in visits]
    combined = combine([stop for stop, _ in kept], reported, near.fixes)

    rows = [_sighting(patient, stop, is_overlooked=True) for stop, (is_kept, _) in judged if not is_kept]
    trips = arrivals(near.fixes, [stay for stay, _, _ in combined])
    for (stay, ours, theirs), trip in zip(combined, trips, strict=True):
        row = _sighting(patient, stay, personal_confidence=None if ours is None else kept[ours][1])
        row.source = Origin.VISIT if ours is None else Origin.STAY
        if theirs is not None:
            row.is_visit, row.reported_name, row.reported_home = (
                True,
                visits[theirs].name,
                visits[theirs].label == "home",
            )
        if trip:
            row.trip_start_s, row.trip_distance_m, row.trip_mode = trip.start_s, trip.distance_m, trip.mode
        rows.append(row)
    return sorted(rows, key=lambda row: row.start_s)


def _sighting(patient: Patient, stay: Stay, **values: Any) -> Sighting:
    values |= {name: getattr(stay, name) for name in STAY_FIELDS}
    zone = zone_at(stay.lat, stay.lon, patient.timezone)
    return Sighting(patient_id=patient.id, source=Origin.STAY, zone=zone, **values)
