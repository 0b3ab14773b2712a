"""One day in order: its stays, the trips between them, and the map of both."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np
from django.utils import timezone

from apps.core import geojson
from apps.core.dates import Precision
from apps.core.fixes import Fixes
from apps.dashboard import maps
from apps.dashboard.algorithms.route import route_lines
from apps.dashboard.diary import DATED, Day
from apps.events.models import Event, Origin, TripMode
from apps.ingestion.observations import Conversation, spoke_with
from apps.media.models import Media
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose
from apps.wellbeing.maps import trip_lines
from apps.wellbeing.models import KnownWays
from apps.wellbeing.routes import ways_of
from apps.wellbeing.trips import Judged, trips_judged

LONG_SILENCE = timedelta(hours=2)
PICTURES_AN_EVENT = 4
MOST_OFF_LINES = 8
MOST_PICTURES = 600


@dataclass
class Entry:
    kind: str  # "stay", "trip", "silence" or "exchange"
    at: datetime
    until: datetime | None = None
    event: Event | None = None
    arriving: Event | None = None
    adherence: float | None = None
    number: int | None = None
    pictures: list[Media] = field(default_factory=list)
    more_pictures: int = 0
    conversation: Conversation | None = None

    @property
    def length_s(self) -> float:
        return (self.until - self.at).total_seconds() if self.until else 0


def day_pictures(patient: Patient, day: Day) -> list[Media]:
    taken = Media.objects.filter(patient=patient, is_removed=False, start__gte=day.start, start__lt=day.end)
    taken = taken.filter(precision__in=DATED).only("patient", "kind", "title", "lat", "lon")
    return list(taken.order_by("start", "id")[:MOST_PICTURES])


def judged_trips(patient: Patient, day: Day) -> list[Judged]:
    """The day's walks, once familiar routes are on and learned. An unfamiliar drive is no cause for thought."""
    ways = ways_of(KnownWays.objects.filter(patient=patient).first()) if has_consent(patient, Purpose.ROUTES) else None
    trips = trips_judged(patient, day.start, day.end, ways) if ways else []
    return [one for one in trips if one.trip.reached.trip_mode == TripMode.WALK]


def entries_of(patient: Patient, day: Day, fixes: Fixes, judged: list[Judged]) -> list[Entry]:
    adherence = {one.trip.reached.id: one.adherence for one in judged}
    numbers = {event: number for number, event in enumerate(day.events, 1)}
    entries = {
        event.id: Entry("stay", max(event.start, day.start), event.end, event, number=numbers.get(event))
        for event in day.stays
        if event.start
    }
    ties = Event.media.through.objects.filter(event__in=entries, media__is_removed=False).select_related("media")
    for tie in ties.only("event", "media__kind", "media__title").order_by("media__start")[:MOST_PICTURES]:
        entry = entries[tie.event_id]
        if len(entry.pictures) < PICTURES_AN_EVENT:
            entry.pictures.append(tie.media)
        else:
            entry.more_pictures += 1
    trips = [
        Entry("trip", event.trip_start, event.detected_start, arriving=event, adherence=adherence.get(event.id))
        for event in day.stays
        if event.trip_start and event.trip_distance_m and event.detected_start and event.detected_start >= day.start
    ]
    talks = [Entry("exchange", one.first_at, conversation=one) for one in spoke_with(patient, day.start, day.end)]
    return sorted([*trips, *entries.values(), *talks, *_silences(day, fixes)], key=lambda entry: entry.at)


def _silences(day: Day, fixes: Fixes) -> list[Entry]:
    """Long spells with neither a stay nor a position, on a day when the phone did report."""
    stays = _stays(day)
    if not stays and not len(fixes):
        return []
    minutes = np.unique(fixes.time_s // 60 * 60).tolist()
    end_s = min(day.end, timezone.now()).timestamp()
    known = sorted([*(stay[:2] for stay in stays), *zip(minutes, minutes, strict=True), (end_s, end_s)])
    silences, heard_s = [], day.start.timestamp()
    for start_s, until_s in known:
        if start_s - heard_s >= LONG_SILENCE.total_seconds():
            fell_silent, woke = (datetime.fromtimestamp(at, day.zone) for at in (heard_s, start_s))
            silences.append(Entry("silence", fell_silent, woke))
        heard_s = max(heard_s, until_s)
    return silences


def _stays(day: Day) -> list[tuple[float, float, float, float]]:
    return [
        (event.start.timestamp(), event.end.timestamp(), event.lat, event.lon)
        for event in day.stays
        if {Origin.STAY, Origin.VISIT} & set(event.origins) and event.precision == Precision.TIME
        if event.start and event.end and event.lat is not None and event.lon is not None
    ]


def day_map(day: Day, fixes: Fixes, pictures: list[Media], judged: list[Judged]) -> geojson.Feature | None:
    lines = route_lines(fixes, _stays(day))
    features = [geojson.line(one.points, kind="inferred" if one.is_inferred else "route") for one in lines]
    coloured = (line for one in judged for line in trip_lines(one.fixes, one.states))
    features += [line for line in coloured if line["properties"]["kind"] == "off"][:MOST_OFF_LINES]
    homes = {event.place for event in day.stays if event.is_background and event.place}
    features += [point for home in homes for point in maps.place_pin(home)]
    visits: dict[object, list[tuple[int, Event]]] = {}
    for number, event in enumerate(day.events, 1):
        visits.setdefault(event.place_id or event.id, []).append((number, event))
    for same_place in visits.values():
        numbers = ",".join(str(number) for number, _ in same_place[:2]) + "…" * (len(same_place) > 2)
        features += maps.event_pin(same_place[0][1], numbers)
    return geojson.collection(features + maps.photo_pins(pictures))
