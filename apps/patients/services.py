from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.errors import AppError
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
    purposes: tuple[str, ...] = (Purpose.LOCATION, Purpose.FAMILY),
    carer: User | None = None,
    **details: Any,
) -> Patient:
    """With no `consent_by`, no consent is recorded."""
    patient = Patient.objects.create(name=name_check(name), timezone=zone_check(timezone), **details)
    if carer:
        patient.carers.add(carer)
    for purpose in purposes if consent_by else ():
        consent_record(patient=patient, purpose=purpose, decided_by=name_check(consent_by), basis=basis)
    return patient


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
