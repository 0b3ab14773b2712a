"""Outings with gaps, and relatives to ask about them."""

from datetime import timedelta

from django.utils import timezone

from apps.events.claims import claim_add
from apps.media.storing import media_store
from apps.patients.links import relative_link_ensure
from apps.questions.gaps import questions_make
from tests.factories import by_carer, make_event, make_person, make_place
from tests.media.samples import photo

CHOICES = {"Café Central": "cafe", "Jardim da Estrela": "park", "Clínica São João": "clinic"}


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).replace(hour=14, minute=0, second=0, microsecond=0)


def outing(patient, days=2, place=None, shared=True, **fields):
    if place is None:
        place = make_place(patient)
        for rank, (name, kind) in enumerate(CHOICES.items()):
            guess = {"name": name, "place_type": kind, "distance_m": 9, "probability": 0.5 - rank / 10}
            place.candidates.create(patient=patient, osm_id=f"n{rank}", lat=38.71, lon=-9.14, **guess)
    return make_event(patient, days_ago(days), place=place, shared=shared, **fields)


def old_picture(patient, file=None):
    media, _ = media_store(patient=patient, file=file or photo(), name="print.jpg")
    claim_add(by=by_carer(patient), subject=media, kind="happened", yes=True)
    claim_add(by=by_carer(patient), subject=media, kind="share", on=True)
    return media


def question_of(subject, kind):
    return subject.questions.filter(kind=kind).first() or remade(subject, kind)


def remade(subject, kind):
    questions_make(patient=subject.patient)
    return subject.questions.get(kind=kind)


def invited(patient, name, **fields):
    person = make_person(patient, name, **fields)
    relative_link_ensure(person=person)
    return person


def fresh(row):
    return type(row).objects.get(id=row.id)
