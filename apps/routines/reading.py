"""A patient's diary, read into the arrays that the algorithms take."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from uuid import UUID

import numpy as np
from django.db.models import Q
from django.utils import timezone

from apps.core.dates import Precision
from apps.events.models import Event, Place, State
from apps.ingestion.tracks import reporting_spans
from apps.ontology.place_types import HOME, PLACE_TYPES
from apps.patients.models import Patient
from apps.routines.algorithms.timeline import (
    DAY_MIN,
    DAY_TURNS_MIN,
    UNKNOWN,
    Coverage,
    Ints,
    Timeline,
    clock_of,
    day_of,
    timeline_build,
)

TYPE_KEYS = list(PLACE_TYPES)
_UNBROKEN_S = 600  # A stay with less silence than this in it was watched throughout


@dataclass(frozen=True)
class Diary:
    """`timeline.visits` refers to `event_ids` by `source`, to `places` by `place` and to TYPE_KEYS by `kind`."""

    patient: Patient
    timeline: Timeline
    event_ids: list[UUID]
    event_days: Ints
    places: list[Place]
    event_places: list[Place | None]
    company: dict[UUID, list[UUID]]
    today: int

    @property
    def past(self) -> Timeline:
        """What habits are learned from. With today left out, a live phone causes one search a day."""
        return self.timeline.before(self.today)

    @property
    def fingerprint(self) -> str:
        """Changes with the past, but not as the present stay grows longer or a new visit nudges its place."""
        past = self.past
        visits = past.visits
        finished_min = visits.length_min[visits.place >= UNKNOWN][:-1]
        columns = (visits.day, visits.minute, visits.place, visits.kind, visits.timed, finished_min)
        watched_days = past.coverage.minutes_within(0, past.now) // DAY_MIN
        visited = set(self.event_places[: np.searchsorted(self.event_days, self.today)])
        spots = [(one.id, round(one.lat or 0, 3), round(one.lon or 0, 3)) for one in self.places if one in visited]
        digest = hashlib.sha256(b"".join(column.tobytes() for column in columns))
        digest.update(repr((watched_days, spots)).encode())
        return digest.hexdigest()

    def event_id(self, row: int) -> UUID:
        return self.event_ids[self.timeline.visits.source[row]]


def day_and_minute(moment: datetime, zone: tzinfo) -> tuple[date, float]:
    turned = moment.astimezone(zone) - timedelta(minutes=DAY_TURNS_MIN)
    return turned.date(), turned.hour * 60 + turned.minute + DAY_TURNS_MIN


def moment_of(clock: float, zone: tzinfo) -> datetime:
    return datetime.fromordinal(int(clock // DAY_MIN)).replace(tzinfo=zone) + timedelta(minutes=round(clock % DAY_MIN))


def type_of(place: Place) -> str:
    """A guess from the map is good enough to compare places by; it is never shown as a name."""
    return place.type or ("" if place.name else place.guess_type)


def diary_read(patient: Patient) -> Diary:
    now = timezone.now()
    events = Event.objects.filter(patient=patient, precision=Precision.TIME, start__lte=now, end__isnull=False)
    columns = ("id", "start", "end", "place_id", "is_background", "inferred_s", "confidence")
    # Deleting a stay at home does not mean that they were out.
    counted = Q(state=State.ACTIVE) | Q(state=State.DELETED, is_background=True)
    rows = list(events.filter(counted).order_by("start", "id").values_list(*columns))
    ids, starts, ends, place_ids, background, inferred_s, confidence = zip(*rows, strict=True) if rows else [()] * 7
    start_s, end_s = (np.array([moment.timestamp() for moment in column]) for column in (starts, ends))

    # In order of first visit, so that the result does not depend on the ids.
    known = Place.objects.filter(patient=patient).in_bulk()
    places = [known[place_id] for place_id in dict.fromkeys(place_ids) if place_id in known]
    index_of = {place.id: index for index, place in enumerate(places)}
    place = np.array([index_of.get(place_id, UNKNOWN) for place_id in place_ids], dtype=np.int64)
    kinds = [TYPE_KEYS.index(key) if (key := type_of(one)) in PLACE_TYPES else UNKNOWN for one in places]
    kind = np.array([*kinds, UNKNOWN])[place]

    # Stays vouch for their own time too: imported visits have no fixes, and old fixes expire.
    unbroken = (np.array(inferred_s, dtype=float) <= _UNBROKEN_S) & ~np.isnan(np.array(confidence, dtype=float))
    heard_from_s, heard_until_s = reporting_spans(patient)
    from_s, until_s = np.r_[heard_from_s, start_s[unbroken]], np.r_[heard_until_s, end_s[unbroken]]
    coverage = Coverage.of(clock_of(from_s, patient.zone), clock_of(until_s, patient.zone))
    last_news_s = min(now.timestamp(), np.max(np.r_[end_s, heard_until_s], initial=0)) or now.timestamp()
    start = clock_of(start_s, patient.zone)
    timeline = timeline_build(
        start=start,
        end=clock_of(end_s, patient.zone),
        place=place,
        kind=kind,
        at_home=np.array(background, dtype=bool) | (kind == TYPE_KEYS.index(HOME)),
        coverage=coverage,
        now=float(clock_of([last_news_s], patient.zone)[0]),
    )
    company = defaultdict(list)
    present = Event.people.through.objects.filter(person__patient=patient)
    for event_id, person_id in present.values_list("event", "person"):
        company[event_id].append(person_id)
    event_places = [known.get(place_id) for place_id in place_ids]
    today = day_and_minute(now, patient.zone)[0].toordinal()
    return Diary(patient, timeline, list(ids), day_of(start), places, event_places, dict(company), today)
