"""The diary's trips, and how closely each kept to the known ways."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from django.db.models import QuerySet

from apps.core.fixes import Fixes
from apps.events.models import Event
from apps.ingestion.tracks import track_by_day
from apps.patients.models import Patient
from apps.wellbeing.algorithms.ways import LINE_EVERY_S, Ways, adherence


@dataclass(frozen=True)
class Trip:
    start: datetime
    end: datetime
    reached: Event


@dataclass(frozen=True)
class Judged:
    trip: Trip
    fixes: Fixes
    states: Any  # None while the ways are still being learned
    adherence: float | None


def arrivals_of(patient: Patient) -> QuerySet[Event]:
    return Event.objects.filter(patient=patient).exclude(trip_start=None).order_by("detected_end")


def trips_between(patient: Patient, start: datetime, end: datetime, *, named: bool = False) -> list[Trip]:
    """Those that ended after `start`, up to `end`. `named` loads the places that they reached."""
    events = arrivals_of(patient).filter(detected_end__gt=start, detected_start__gt=start, detected_start__lte=end)
    events = events.select_related("place") if named else events.only("trip_start", "detected_start")
    return [
        Trip(event.trip_start, event.detected_start, event)
        for event in events
        if event.trip_start and event.detected_start and event.trip_start < event.detected_start
    ]


def trip_fixes(patient: Patient, trips: Sequence[Trip]) -> Iterator[Fixes]:
    """For each trip, in order. Only the fixes on the way are ever held together."""
    if not trips:
        return
    edges_s = np.array([(trip.start.timestamp(), trip.end.timestamp() + 1e-3) for trip in trips]).ravel()
    parts = []
    for _, day in track_by_day(patient, trips[0].start, trips[-1].end):
        moving = day[np.searchsorted(edges_s, day.time_s, side="right") % 2 == 1]
        parts.append(moving[np.unique(moving.time_s // LINE_EVERY_S, return_index=True)[1]])
    fixes = Fixes.join(parts)
    for start_s, end_s in edges_s.reshape(-1, 2):
        yield fixes.between(start_s, end_s)


def trips_judged(patient: Patient, start: datetime, end: datetime, ways: Ways | None) -> list[Judged]:
    """Worked out when asked, so that a new route shows at once and no copy of a track outlives it."""
    trips, judged = trips_between(patient, start, end, named=True), []
    for trip, fixes in zip(trips, trip_fixes(patient, trips), strict=True):
        if len(fixes) > 1:
            states = ways.classify(fixes) if ways else None
            judged.append(Judged(trip, fixes, states, adherence(fixes, states) if ways else None))
    return judged
