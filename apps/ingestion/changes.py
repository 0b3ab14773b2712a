"""Telling detection which stretches of time to look at again."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from django.db import transaction

from apps.core.jobs import job_enqueue
from apps.ingestion.models import Change
from apps.patients.models import Patient

_JOINED_WITHIN = timedelta(days=2)


def moment(time_s: float) -> datetime:
    return datetime.fromtimestamp(time_s, UTC)


@transaction.atomic(savepoint=False)
def changes_note(*, patient: Patient, spans: Iterable[tuple[datetime, datetime]], detect_after_s: float = 0) -> None:
    """Call it in the transaction that changes the observations."""
    changes: list[Change] = []
    for start, end in sorted(spans):
        if changes and start - changes[-1].end < _JOINED_WITHIN:
            changes[-1].end = max(end, changes[-1].end)
        else:
            changes.append(Change(patient=patient, start=start, end=end))
    if changes:
        Change.objects.bulk_create(changes)
        job_enqueue("events.detect", patient_id=patient.id, delay_s=detect_after_s)
