"""Letting raw positions expire. The events made from them stay."""

from datetime import UTC, datetime, time, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from apps.archive.preparing import exports_discard
from apps.core.jobs import job_enqueue
from apps.events.models import Sighting
from apps.ingestion.models import Change, TrackDay, Visit
from apps.patients.models import Patient
from apps.wellbeing.retention import positions_expire

DETECTION_WAIT_S = 120


@transaction.atomic
def retention_set(*, patient: Patient, days: int | None) -> None:
    if days and days != patient.keep_fixes_days:
        exports_discard(patient_id=patient.id)
    patient.keep_fixes_days = days
    patient.save(update_fields=["keep_fixes_days"])
    job_enqueue("archive.expire_fixes", patient_id=patient.id)


@transaction.atomic
def fixes_expire(*, patient_id: UUID) -> None:
    # Locked as writers of tracks lock it, so that no fix slips in between the check and the seal.
    patient = Patient.objects.select_for_update(no_key=True).filter(id=patient_id).first()
    if patient is None or patient.keep_fixes_days is None:
        return
    limit = datetime.combine(timezone.now().date() - timedelta(patient.keep_fixes_days), time(), UTC)
    if Change.objects.filter(patient=patient, start__lt=limit).exists():
        # These fixes have not yet become events.
        job_enqueue("archive.expire_fixes", patient_id=patient.id, delay_s=DETECTION_WAIT_S)
    elif patient.sealed_before is None or patient.sealed_before < limit:
        Patient.objects.filter(id=patient.id).update(sealed_before=limit)
        TrackDay.objects.filter(patient=patient, day__lt=limit.date()).delete()
        Sighting.objects.filter(patient=patient, is_overlooked=True, end_s__lt=limit.timestamp()).delete()
        positions_expire(patient, limit)
        Visit.objects.filter(patient=patient, end__lt=limit).delete()
