"""Erasure is the one thing that deletes claims. It cannot be undone."""

from django.db import transaction

from apps.core.models import Job
from apps.patients.models import Patient


@transaction.atomic
def patient_erase(*, patient: Patient) -> None:
    Job.objects.filter(patient_id=patient.id).delete()
    Patient.objects.filter(id=patient.id).delete()
