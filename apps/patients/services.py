from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.geo import is_position
from apps.core.jobs import job_enqueue
from apps.core.text import plain
from apps.core.zones import zone_names
from apps.patients.consent import consent_record
from apps.patients.models import Patient, Person, Purpose, User

NAME_LENGTH = 100


def name_check(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > NAME_LENGTH:
        raise AppError(_("A name needs between 1 and %(most)s characters.") % {"most": NAME_LENGTH})
    return name


def zone_check(zone: str) -> str:
    for known in zone_names():
        if known.lower() == zone.strip().replace(" ", "_").lower():
            return known
    raise AppError(_("“%(zone)s” is not a time zone. Use a name such as Europe/Lisbon.") % {"zone": zone})


@transaction.atomic
def patient_create(
    *,
    name: str,
    timezone: str,
    consent_by: str = "",
    basis: str = "",
    purposes: Iterable[str] = (Purpose.LOCATION, Purpose.FAMILY),
    carer: User | None = None,
    **details: Any,
) -> Patient:
    """With no `consent_by`, no consent is recorded."""
    patient = Patient.objects.create(name=name_check(name), timezone=zone_check(timezone), **details)
    _home_check(patient)
    if carer:
        patient.carers.add(carer)
    for purpose in purposes if consent_by else ():
        consent_record(patient=patient, purpose=purpose, decided_by=name_check(consent_by), basis=basis)
    return patient


@transaction.atomic
def patient_update(*, patient: Patient, **details: Any) -> None:
    changed = {name for name, value in details.items() if getattr(patient, name) != value}
    for name in changed:
        setattr(patient, name, details[name])
    _home_check(patient)
    patient.save(update_fields=changed)
    if changed & {"home_lat", "home_lon", "timezone"}:
        job_enqueue("events.detect", patient_id=patient.id, key="all")
    if "auto_share" in changed:
        job_enqueue("questions.ask", patient_id=patient.id, key="all")


def _home_check(patient: Patient) -> None:
    lat, lon = patient.home_lat, patient.home_lon
    if (lat, lon) != (None, None) and (lat is None or lon is None or not is_position(lat, lon)):
        raise AppError(_("Home needs both a latitude and a longitude, such as 38.7110, -9.1420."))


def patient_named_by(text: str) -> Patient:
    """For commands, whose user already holds the whole data folder."""
    try:
        return Patient.objects.get(id=UUID(text))
    except (ValueError, Patient.DoesNotExist) as error:
        raise AppError(f"No patient has the id {text}.") from error


def person_ensure(*, patient: Patient, name: str, **details: Any) -> Person:
    """The person of that name, whatever its case and accents, or a new one with these details."""
    name = name_check(name)
    for person in Person.objects.filter(patient=patient).order_by("-is_listed", "created_at"):
        if plain(person.name) == plain(name):
            return person
    return Person.objects.create(patient=patient, name=name, **details)
