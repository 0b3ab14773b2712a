"""What may be done, and when positions may be kept."""

from datetime import UTC, date, datetime, timedelta

import numpy as np
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.patients.models import Consent, Patient, Pause, Purpose

REVIEW_AFTER = timedelta(days=182)


def consents(patient: Patient) -> QuerySet[Consent]:
    return Consent.objects.filter(patient=patient, ended_at=None)


def has_consent(patient: Patient, purpose: str) -> bool:
    return consents(patient).filter(purpose=purpose).exists()


def consent_require(patient: Patient, purpose: str) -> None:
    if not has_consent(patient, purpose):
        message = _("No consent is recorded for “%(purpose)s”. Record it in %(name)s’s settings first.")
        raise AppError(message % {"purpose": Purpose(purpose).label, "name": patient.name})


@transaction.atomic
def consent_record(
    *, patient: Patient, purpose: str, decided_by: str, basis: str = "", review_on: date | None = None
) -> Consent:
    consents(patient).filter(purpose=purpose).update(ended_at=timezone.now())
    consent = Consent.objects.create(
        patient=patient,
        purpose=purpose,
        decided_by=decided_by,
        basis=basis,
        review_on=review_on or timezone.localdate() + REVIEW_AFTER,
    )
    if purpose == Purpose.LOCATION:
        Pause.objects.filter(patient=patient, is_withdrawal=True, end=None).update(end=timezone.now())
    if purpose == Purpose.FAMILY:
        job_enqueue("questions.ask", patient_id=patient.id, key="all")
    return consent


@transaction.atomic
def consent_withdraw(*, patient: Patient, purpose: str) -> None:
    if consents(patient).filter(purpose=purpose).update(ended_at=timezone.now()) and purpose == Purpose.LOCATION:
        # So that a backlog from the time between is still discarded after consent returns.
        Pause.objects.create(patient=patient, start=timezone.now(), is_withdrawal=True)


def _current_pauses(patient: Patient) -> QuerySet[Pause]:
    return Pause.objects.filter(Q(end=None) | Q(end__gt=timezone.now()), patient=patient, is_withdrawal=False)


def current_pause(patient: Patient) -> Pause | None:
    return _current_pauses(patient).first()


@transaction.atomic
def pause_start(*, patient: Patient, length: timedelta | None = None) -> None:
    now = timezone.now()
    end = now + length if length else None
    if not _current_pauses(patient).update(end=end):
        Pause.objects.create(patient=patient, start=now, end=end)


def pause_end(*, patient: Patient) -> None:
    _current_pauses(patient).update(end=timezone.now())


def may_keep(patient: Patient, time_s: NDArray[np.float64], purpose: str = Purpose.LOCATION) -> NDArray[np.bool_]:
    """For each moment, whether what was recorded then may be stored."""
    # A row for each pause, or one empty row, and none without consent. It is written out because it runs for every
    # live fix, and building a query costs several times what running it does.
    query = """
        SELECT pause.start, pause."end" FROM patients_consent consent
        LEFT JOIN patients_pause pause
            ON pause.patient_id = consent.patient_id AND (consent.purpose = %s OR NOT pause.is_withdrawal)
        WHERE consent.patient_id = %s AND consent.purpose = %s AND consent.ended_at IS NULL
    """
    with connection.cursor() as cursor:
        cursor.execute(query, [Purpose.LOCATION.value, patient.id.hex, str(purpose)])
        pauses = cursor.fetchall()
    keep = np.full(np.shape(time_s), bool(pauses))
    for start, end in (pause for pause in pauses if pause[0]):
        # Phones report whole seconds.
        keep &= (time_s < int(_seconds(start))) | (time_s > (_seconds(end) if end else np.inf))
    return keep


def _seconds(stored: datetime) -> float:
    return stored.replace(tzinfo=UTC).timestamp()  # SQLite gives its times no zone.
