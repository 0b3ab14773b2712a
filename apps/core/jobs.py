"""Asking for background work. `workers` runs it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, get_args
from uuid import UUID

from django.db import connection
from django.utils import timezone

from apps.core.models import Job

# quick: a second or two. diary: the pipeline, which a live phone waits for. bulk: anything that may take minutes.
Queue = Literal["quick", "diary", "bulk"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
APART_S = 2


@dataclass(frozen=True)
class JobKind:
    """A handler must be safe to repeat. It may return False to say that it changed nothing."""

    name: str
    handler: Callable[[Job], bool | None]
    queue: Queue = "quick"
    # Jobs of one patient that name the same lock never run together. The default is the kind's name.
    lock: str = ""
    # For site-wide work that repeats: the rest between two runs.
    every_s: int | None = None


def job_enqueue(
    kind: str,
    *,
    patient_id: UUID | None = None,
    key: str = "",
    payload: dict[str, Any] | None = None,
    delay_s: float = 0,
) -> None:
    """Call it in the transaction that makes the work necessary. A waiting job of the same key absorbs this one."""
    due_at = timezone.now() + timedelta(seconds=delay_s)
    identity = f"{kind}:{patient_id}:{key}"
    job = Job(kind=kind, patient_id=patient_id, key=key, payload=payload or {}, due_at=due_at, waiting_as=identity)
    fields = Job._meta.concrete_fields
    # The update locks the waiting row, so that no worker starts it before the caller's data is committed.
    # It is written out because the ORM's upsert cannot keep the earlier of two times.
    upsert = f"""
        INSERT INTO core_job ({", ".join(field.attname for field in fields)}) VALUES ({", ".join(["%s"] * len(fields))})
        ON CONFLICT (waiting_as) DO UPDATE
        SET due_at = CASE WHEN excluded.due_at < core_job.due_at THEN excluded.due_at ELSE core_job.due_at END
    """
    with connection.cursor() as cursor:
        cursor.execute(upsert, [field.get_db_prep_save(getattr(job, field.attname), cursor.db) for field in fields])


def jobs_spread(kind: str, patient_ids: Iterable[UUID], *, key: str = "") -> None:
    """One job for each, a little apart, so that a large site's round does not hold up live diaries."""
    for turn, patient_id in enumerate(patient_ids):
        job_enqueue(kind, patient_id=patient_id, key=key, delay_s=turn * APART_S)


def job_retry(*, job: Job) -> None:
    Job.objects.filter(id=job.id, lock=None).update(given_up=False, attempts=0, error="", due_at=timezone.now())


def is_working(patient_id: UUID) -> bool:
    return Job.objects.filter(patient_id=patient_id, given_up=False, due_at__lte=timezone.now()).exists()
