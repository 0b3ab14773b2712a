"""Small builders. Everything goes through the same fold as in the product."""

import hashlib
import uuid
from datetime import UTC, datetime, timedelta

from django.test import Client
from rest_framework.test import APIClient

from apps.events.claims import Author, claims_add
from apps.events.edits import describe, events_confirm, events_share, place_name
from apps.events.models import Event, Place
from apps.events.refold import events_refold, media_refold, places_refold
from apps.media.models import Media
from apps.patients.links import SCREEN_COOKIE, screen_link_create
from apps.patients.models import ApiToken, Person, User
from apps.patients.services import patient_create

PASSWORD = "a long test password"
NOON = datetime(2025, 6, 17, 11, 0, tzinfo=UTC)


def make_user(name="Carer", **fields):
    user = User(username=f"{name.lower()}-{uuid.uuid4().hex[:6]}", name=name, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def make_patient(name="Artur", carer=None, **fields):
    return patient_create(**{"name": name, "timezone": "Europe/Lisbon", "consent_by": name, "carer": carer, **fields})


def make_person(patient, name="Maria", **fields):
    return Person.objects.create(patient=patient, name=name, **fields)


def by_carer(patient):
    return Author(user=patient.carers.first() or make_user())


def make_place(patient, name="", type="", lat=38.71, lon=-9.14, **fields):
    place = Place.objects.create(patient=patient, lat=lat, lon=lon, **fields)
    places_refold([place.id])
    if name:
        place_name(by=by_carer(patient), place=place, name=name, place_type=type)
    place.refresh_from_db()
    return place


def make_event(patient, start=NOON, minutes=60, place=None, media=(), confirmed=False, shared=False, **fields):
    """A detected stay."""
    detected = {
        "origins": ["stay"],
        "detected_start": start,
        "detected_end": start + timedelta(minutes=minutes),
        "detected_lat": place.lat if place else 38.72,
        "detected_lon": place.lon if place else -9.15,
        "detected_place": place,
        "detected_media_ids": [str(one.id) for one in media],
        "confidence": 0.6,
        "zone": patient.timezone,
    }
    event = Event.objects.create(patient=patient, **detected | fields)
    events_refold([event.id])
    if confirmed:
        events_confirm(by=by_carer(patient), events=[event])
    if shared:
        events_share(by=by_carer(patient), events=[event])
    event.refresh_from_db()
    return event


def make_media_row(patient, taken=NOON, **fields):
    """A photo's row with no file behind it."""
    when = {"detected_start": taken, "detected_end": taken, "detected_precision": "time"} if taken else {}
    fields = {"is_prepared": True} | fields
    digest = hashlib.sha256(uuid.uuid4().bytes).hexdigest()
    media = Media.objects.create(
        patient=patient, sha256=digest, content_type="image/jpeg", zone=patient.timezone, **when | fields
    )
    media_refold([media.id])
    media.refresh_from_db()
    return media


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def api_of(user):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {ApiToken.objects.create(user=user, label='test').token}")
    return client


def screen_of(patient):
    client = Client()
    client.cookies[SCREEN_COOKIE] = screen_link_create(patient=patient).token
    return client


def event_rename(*, by, event, title):
    return claims_add(by=by, statements=describe(event, title=title))
