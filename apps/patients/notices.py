from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.core.jobs import job_enqueue
from apps.patients.models import Notice, Patient

# Older happenings come from imports and backlogs; they are history, not news.
NEWS_FOR = timedelta(hours=36)


@transaction.atomic
def notice_raise(
    *,
    patient: Patient,
    kind: str,
    episode: str,
    title: str,
    text: str = "",
    path: str = "",
    evidence: dict[str, Any] | None = None,
    happened_at: datetime | None = None,
) -> Notice | None:
    """The new notice, or None if carers have heard of this episode or need not. Its words hold no position."""
    happened_at = happened_at or timezone.now()
    if patient.memorial or timezone.now() - happened_at > NEWS_FOR:
        return None
    details = {"title": title, "text": text, "path": path, "evidence": evidence or {}, "happened_at": happened_at}
    notice, is_new = Notice.objects.get_or_create(patient=patient, kind=kind, episode=episode, defaults=details)
    if not is_new:
        return None
    job_enqueue("friendsourcing.deliver_notice", patient_id=patient.id, key=str(notice.id))
    return notice


def open_notices(patient: Patient) -> QuerySet[Notice]:
    return Notice.objects.filter(patient=patient, closed_at=None)


def notice_close(*, notice: Notice, was_fine: bool = False) -> None:
    notice.closed_at, notice.was_fine = timezone.now(), was_fine
    notice.save(update_fields=["closed_at", "was_fine"])
