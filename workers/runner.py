"""Claims job rows with a lease, runs them, and removes them last, so that a crash only means a repeat."""

import errno
import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import chain
from uuid import UUID

from django.db import DatabaseError, IntegrityError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from apps.core.errors import AppError
from apps.core.jobs import JobKind, job_enqueue
from apps.core.logs import describe_failure
from apps.core.models import Heartbeat, Job
from workers.pipeline import job_kinds, stage_after

LEASE = timedelta(seconds=30)
LONG_WAIT = timedelta(seconds=5)
MOST_ATTEMPTS = 8
PASSING_ATTEMPTS = 4
FIRST_RETRY_S = 5
HEARTBEAT_EVERY_S = 20

log = logging.getLogger(__name__)


def due_in(queue: str) -> QuerySet[Job]:
    kinds = [kind.name for kind in job_kinds().values() if kind.queue == queue]
    return Job.objects.filter(kind__in=kinds, due_at__lte=timezone.now(), given_up=False)


def queues_with_work() -> set[str]:
    due = Job.objects.filter(due_at__lte=timezone.now(), given_up=False).values_list("kind", flat=True).distinct()
    return {job_kinds()[name].queue for name in due if name in job_kinds()}


def keeps_another_waiting(queue: str) -> bool:
    """Whether one patient's long job stands in the way of someone else's."""
    busy = {*due_in(queue).exclude(lock=None).values_list("patient_id", flat=True)}
    waiting = due_in(queue).filter(lock=None, due_at__lt=timezone.now() - LONG_WAIT).exclude(patient_id=None)
    return bool(busy) and waiting.exclude(patient_id__in=busy - {None}).exists()


def run_next(queue: str) -> bool:
    """Runs the queue's longest-waiting job; False if there was none."""
    job = _claim(due_in(queue))
    if job is None:
        return False
    try:
        _run(job)
    except Exception:
        log.exception("The job %s failed", job.kind)
    return True


def run_until_idle(patient_id: UUID, *, leave: Iterable[str] = ()) -> None:
    """Takes one patient's pipeline to its end in this process, alongside any workers. Failures are raised."""
    owed = Job.objects.filter(patient_id=patient_id, kind__in=job_kinds().keys() - set(leave), error="", given_up=False)
    # Jobs that were only put off for a moment count; those that wait for another hour do not.
    while (soon := owed.filter(due_at__lte=timezone.now() + timedelta(minutes=1))).exists():
        if job := _claim(soon):
            _run(job)
        else:
            time.sleep(0.1)


def schedule_repeating() -> None:
    present = set(Job.objects.filter(patient_id=None, given_up=False).values_list("kind", flat=True))
    for kind in job_kinds().values():
        if kind.every_s and kind.name not in present:
            job_enqueue(kind.name)


def heartbeat_record(queue: str) -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"seen_at": timezone.now()})


def _lock_name(job: Job) -> str:
    return f"{job_kinds()[job.kind].lock or job.kind}:{job.patient_id}"


def _claim(jobs: QuerySet[Job]) -> Job | None:
    now = timezone.now()
    free = jobs.filter(Q(lease_until=None) | Q(lease_until__lt=now), given_up=False)
    holders = None
    # The first few nearly always do, and loading more for every job would slow a backlog down.
    for job in chain.from_iterable(free.order_by("due_at")[page] for page in (slice(4), slice(4, 500))):
        holders = dict(Job.objects.exclude(lock=None).values_list("lock", "id")) if holders is None else holders
        if holders.get(_lock_name(job), job.id) != job.id:
            # A dead worker's lock must not outlast its lease.
            Job.objects.filter(lock=_lock_name(job), lease_until__lt=now).update(lock=None)
            continue
        taken = {"lock": _lock_name(job), "lease_until": now + LEASE, "waiting_as": None, "attempts": F("attempts") + 1}
        with suppress(IntegrityError), transaction.atomic():
            if free.filter(id=job.id, attempts=job.attempts).update(**taken):
                job.attempts += 1
                return job
    return None


def _run(job: Job) -> None:
    kind = job_kinds()[job.kind]
    try:
        if job.attempts > MOST_ATTEMPTS:
            raise AppError("The worker stopped each time it ran this job. It may need more memory.")
        with _lease_kept(job):
            changed = kind.handler(job)
        _finish(job, kind, changed=changed is not False)
    except Exception as error:
        _fail(job, kind, error)
        raise


def _ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, attempts=job.attempts)


@transaction.atomic
def _finish(job: Job, kind: JobKind, *, changed: bool) -> None:
    # An attempt that was cut short may have made the changes that this one found already made.
    if following := stage_after(job.kind, changed=changed or job.attempts > 1):
        # It keeps its place in the queue, or a backlog would be waited out once for every stage.
        waited_s = (timezone.now() - job.due_at).total_seconds()
        job_enqueue(following, patient_id=job.patient_id, delay_s=-max(waited_s, 0))
    if kind.every_s and job.patient_id is None:
        job_enqueue(job.kind, delay_s=kind.every_s)
    # This run has also done what an abandoned twin could not.
    twins = Job.objects.filter(kind=job.kind, patient_id=job.patient_id, key=job.key, given_up=True)
    (_ours(job) | twins).delete()


def _fail(job: Job, kind: JobKind, error: Exception) -> None:
    # A full disk or an absent database is not the job's fault, however long it lasts.
    is_passing = isinstance(error, OperationalError) or getattr(error, "errno", None) == errno.ENOSPC
    attempts = min(job.attempts, PASSING_ATTEMPTS) if is_passing else job.attempts
    wait_s = min(FIRST_RETRY_S * 3 ** (attempts - 1), kind.every_s or 3600, 3600)
    _ours(job).update(
        attempts=attempts,
        lock=None,
        lease_until=None,
        due_at=timezone.now() + timedelta(seconds=wait_s),
        error=str(error) if isinstance(error, AppError) else describe_failure(error),
        given_up=attempts >= MOST_ATTEMPTS,
    )


@contextmanager
def _lease_kept(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 4):
            with suppress(DatabaseError):
                _ours(job).exclude(lock=None).update(lease_until=timezone.now() + LEASE)
                heartbeat_record(job_kinds()[job.kind].queue)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
