"""Made-up diaries of a chosen size, put through the real pipeline. Import it inside an installation."""

import io
from datetime import timedelta

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from apps.core.geo import distance_m
from apps.core.storage import patient_folder
from apps.dashboard.demo.life import Life, fixes_record, life_generate
from apps.dashboard.demo.pictures import draw_scene
from apps.events import edits
from apps.events.claims import Author, claims_add
from apps.events.models import ClaimKind, Event, Place
from apps.ingestion.changes import moment
from apps.ingestion.tracks import track_store
from apps.media.copies import LONGEST_SIDE
from apps.media.models import Copy, Media
from apps.patients.links import relative_link_ensure
from apps.patients.models import Patient, User
from apps.patients.services import patient_create, person_ensure
from workers.runner import run_until_idle


def diary_fill(seed: int, carer: User, *, days: int, interval_s: float, photos: int) -> Patient:
    patient = patient_create(
        name=f"Person {seed}", timezone="Europe/London", consent_by="Themselves", carer=carer, auto_share=True
    )
    life = life_generate(seed, days=days, first_day=timezone.now().date() - timedelta(days))
    _photo_rows(patient, life, photos)
    track_store(patient=patient, fixes=fixes_record(life, interval_s=interval_s), source="benchmark")
    people = [person_ensure(patient=patient, name=f"Relative {number}") for number in range(6)]
    for person in people:
        relative_link_ensure(person=person)
    run_until_idle(patient.id)
    said = [
        edits.naming(place, name=spot.name, place_type=spot.type)
        for place in Place.objects.filter(patient=patient).exclude(lat=None)
        for spot in life.town.spots.values()
        if distance_m(place.lat or 0, place.lon or 0, spot.lat, spot.lon) < 80
    ]
    for number, event in enumerate(Event.objects.listed().filter(patient=patient)):
        if number % 2:
            said += [(event, ClaimKind.HAPPENED, {"yes": True}), *edits.describe(event, people=[people[number % 5]])]
    claims_add(by=Author(user=carer), statements=said)
    run_until_idle(patient.id)
    return patient


def _photo_rows(patient: Patient, life: Life, count: int) -> None:
    """The rows share one small picture and its copies: a page lists pictures without opening them."""
    picture = io.BytesIO()
    draw_scene("park", life.seed).reduce(4).save(picture, "JPEG")
    stored = default_storage.save(f"{patient_folder(patient.id)}/shared.jpg", File(picture))
    rng, visits = np.random.default_rng(life.seed), life.visits
    rows = []
    for number, index in enumerate(rng.integers(len(visits), size=count)):
        taken = moment(rng.uniform(visits[index].start_s, visits[index].end_s))
        when = {"start": taken, "end": taken, "precision": "time"}
        detected = {f"detected_{name}": value for name, value in when.items()}
        file = {"sha256": str(number), "format": "jpeg", "width": 4000, "height": 3000, "is_prepared": True}
        file |= {"file": stored, "content_type": "image/jpeg"}
        rows.append(Media(patient=patient, zone=patient.timezone, origin="camera", **when, **detected, **file))
    Media.objects.bulk_create(rows, 500)
    copies = (
        Copy(patient=patient, media=row, size=size, rotation=0, file=stored) for row in rows for size in LONGEST_SIDE
    )
    Copy.objects.bulk_create(copies, 500)
