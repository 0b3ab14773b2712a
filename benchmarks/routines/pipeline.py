"""Putting a generated life through the product."""

from uuid import uuid4

from apps.core.fixes import Fixes
from apps.core.geo import distance_m
from apps.dashboard.demo.life import Life
from apps.events.claims import Author, claims_add
from apps.events.edits import naming
from apps.events.models import Place
from apps.ingestion.tracks import track_store
from apps.patients.models import Patient, User
from apps.patients.services import patient_create
from apps.routines.models import Kind, Routine
from benchmarks.routines.scoring import SAME_PLACE_M, Found
from workers.runner import run_until_idle

_LATER_STAGES = ("questions.ask", "friendsourcing.send", "events.learn")


def patient_living(life: Life) -> Patient:
    carer = User.objects.create(username=uuid4().hex, name="Carer")
    return patient_create(name="Made up", timezone=life.zone.key, consent_by="Made up", carer=carer)


def fixes_feed(patient: Patient, fixes: Fixes) -> None:
    track_store(patient=patient, fixes=fixes, source="benchmark")
    run_until_idle(patient.id, leave=_LATER_STAGES)


def places_name(patient: Patient, life: Life) -> None:
    """As a carer would: each found place gets the name and type of the real one that it is at."""
    statements = [
        naming(place, name=spot.name, place_type=spot.type)
        for place in Place.objects.filter(patient=patient, name="", merged_into=None)
        for spot in life.town.spots.values()
        if place.lat and place.lon and distance_m(place.lat, place.lon, spot.lat, spot.lon) <= SAME_PLACE_M / 2
    ]
    claims_add(by=Author(user=patient.carers.get()), statements=statements)
    run_until_idle(patient.id, leave=_LATER_STAGES)


def found_of(routine: Routine) -> Found:
    return Found(routine.lat, routine.lon, routine.place_type, tuple(routine.weekdays), routine.minute, routine.period)


def visits_found(patient: Patient) -> list[Found]:
    return [found_of(one) for one in Routine.objects.filter(patient=patient, kind__in=(Kind.PLACE, Kind.TYPE))]
