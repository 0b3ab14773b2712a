"""What other apps read of routines."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from apps.core.dates import Precision
from apps.core.geo import distance_m
from apps.core.models import Job
from apps.events.models import Event, Place
from apps.ontology.place_types import PLACE_TYPES, is_sensitive
from apps.patients.models import Patient, Person
from apps.patients.visibility import Audience, Role, visible
from apps.routines.algorithms.chains import chains_of
from apps.routines.algorithms.pattern import reach_min
from apps.routines.models import Kind, Routine, RoutineQuerySet
from apps.routines.reading import day_and_minute

_NEXT_DOOR_M = 75


@dataclass(frozen=True)
class Suggestion:
    """What a confirmed routine expects of an event. It stays a guess until someone accepts it."""

    routine: Routine
    place: Place | None  # Only if the event has no named place
    people: list[Person]  # Only if the event has nobody


def routines_for(audience: Audience) -> RoutineQuerySet:
    """Carers see all current routines; the person, confirmed ones at places that they may see; others, none."""
    routines = Routine.objects.filter(patient=audience.patient).for_listing()
    if audience.role == Role.CARER:
        return routines.current()
    if audience.is_outside:
        return routines.none()
    shown_place = Q(place=None) | Q(place__in=visible(Place.objects.all(), audience))
    return routines.confirmed().filter(shown_place).exclude(place_type__in=list(filter(is_sensitive, PLACE_TYPES)))


def is_catching_up(patient: Patient) -> bool:
    """Whether work that can change the routines is waiting."""
    kinds = ("ingestion.import", "events.detect", "events.name_places", "routines.find")
    return Job.objects.filter(
        patient_id=patient.id, kind__in=kinds, given_up=False, due_at__lte=timezone.now()
    ).exists()


def export_rows(patient: Patient) -> list[dict[str, Any]]:
    """The habits of going somewhere. Leaving and coming home would pass for visits there."""
    return [
        {
            "name": routine.name,
            "kind": routine.kind,
            "lat": routine.lat,
            "lon": routine.lon,
            "place_type": routine.place_type or None,
            "period": routine.period,
            "weekdays": routine.weekdays,
            "month_day": routine.month_day or None,
            "start": routine.start.strftime("%H:%M"),
            "length_min": round(routine.length_min),
            "confirmed": routine.verdict == "confirmed",
        }
        for routine in routines_for(Audience(patient, Role.CARER))
        if not routine.is_about_home
    ]


def chains_among(routines: Iterable[Routine]) -> list[list[Routine]]:
    """Runs of two or more visits. The last one's `leads_home` tells whether home comes next."""
    by_id = {routine.id: routine for routine in routines if not routine.is_about_home}
    links = Routine.followers.through.objects.filter(from_routine__in=by_id, to_routine__in=by_id)
    followers: dict[Routine, list[Routine]] = {routine: [] for routine in by_id.values()}
    for first, then in links.order_by("to_routine__minute").values_list("from_routine", "to_routine"):
        followers[by_id[first]].append(by_id[then])
    return chains_of(followers)


def routine_event_ids(patient: Patient) -> set[UUID]:
    """The recent events that are visits of a current routine, confirmed or not."""
    routines = Routine.objects.filter(patient=patient, kind__in=(Kind.PLACE, Kind.TYPE)).current()
    entries = (entry for history in routines.values_list("history", flat=True) for entry in history)
    return {UUID(entry["event_id"]) for entry in entries if "event_id" in entry}


def suggestions_for(patient: Patient, events: Iterable[Event]) -> dict[UUID, Suggestion]:
    """For each event that fits a confirmed routine. Select the events' `place` and prefetch their `people`."""
    routines = list(Routine.objects.filter(patient=patient, kind__in=(Kind.PLACE, Kind.TYPE)).confirmed().for_listing())
    suggestions = {}
    for event in events if routines else ():
        if event.precision != Precision.TIME or event.start is None or event.is_background:
            continue
        day, minute = day_and_minute(event.start, patient.zone)
        fitting = [
            routine
            for routine in routines
            if abs(minute - routine.minute) <= reach_min(routine.spread_min)
            and day >= routine.first_day
            and routine.is_due(day)
            and _could_be_there(event, routine)
        ]
        if routine := min(fitting, key=lambda routine: abs(minute - routine.minute), default=None):
            named = event.place and event.place.name
            place = routine.place if routine.place and routine.place.name and not named else None
            company = [] if event.people.all() else [one for one in routine.people.all() if not one.has_died]
            suggestions[event.id] = Suggestion(routine, place, company)
    return suggestions


def _could_be_there(event: Event, routine: Routine) -> bool:
    if routine.kind == Kind.TYPE:
        return bool(event.place and routine.place_type == (event.place.type or event.place.guess_type))
    if event.place and (event.place_id == routine.place_id or event.place.name):
        return event.place_id == routine.place_id
    if event.lat is None or event.lon is None or routine.lat is None or routine.lon is None:
        return event.lat is None
    return bool(distance_m(event.lat, event.lon, routine.lat, routine.lon) <= _NEXT_DOOR_M)
