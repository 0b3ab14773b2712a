from django.db import transaction
from django.utils import timezone

from apps.patients.models import Patient
from apps.patients.notices import open_notices


@transaction.atomic
def memorial_set(*, patient: Patient, on: bool) -> None:
    """Every sender checks the flag at the moment of sending, so what was already queued stops too."""
    patient.memorial = on
    patient.save(update_fields=["memorial"])
    if on:
        open_notices(patient).update(closed_at=timezone.now())
