"""Batches from a worn sensor: stored in the request, read by a job."""

import json
from datetime import datetime, timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.ingestion.changes import moment
from apps.patients.models import Patient
from apps.wellbeing.algorithms.motion import Motion
from apps.wellbeing.models import MotionBatch, MotionDay
from apps.wellbeing.motion import in_unix_time, keepable, motion_digest
from apps.wellbeing.readers.recording import MAX_ACCEL, recording_read

BATCH_S = 600  # Longer batches are cut up, so that each run of the job stays short.
READ_AT_ONCE_S = 1800
CONTEXT_S = 600
REVISED_S = 60  # Later samples can change the verdict on this much before them.
SETTLE_S = 2
KEPT_FOR = timedelta(hours=1)


def batch_parse(*, patient: Patient, body: bytes, start: datetime | None) -> tuple[Motion, int]:
    """The samples and the packets lost. JSON has fixed units, since a second or two cannot show them as a file does."""
    if not body.lstrip().startswith(b"{"):
        recording = recording_read(body)
        return in_unix_time(patient, recording, start), recording.lost_packets
    try:
        samples = np.array([sample[:4] for sample in json.loads(body)["samples"]], dtype=float)
        samples = samples.reshape(len(samples), 4)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise AppError(_("Send an object whose “samples” is a list of [time, ax, ay, az].")) from error
    samples = samples[np.isfinite(samples).all(axis=1)]
    return Motion(samples[:, 0], np.clip(samples[:, 1:], -MAX_ACCEL, MAX_ACCEL)), 0


@transaction.atomic
def batch_store(*, patient: Patient, source: str, worn: str, motion: Motion) -> int:
    """Returns how many samples were kept."""
    motion = keepable(patient, motion) if len(motion.time_s) else motion
    if not len(motion.time_s):
        return 0
    samples = np.column_stack((motion.time_s, motion.accel)).astype("<f8")[np.argsort(motion.time_s, kind="stable")]
    parts = np.split(samples, np.flatnonzero(np.diff(samples[:, 0] // BATCH_S)) + 1)
    if len(parts) > 200:
        raise AppError(_("A batch may cover at most a day."))
    MotionBatch.objects.bulk_create(
        MotionBatch(patient=patient, source=source, worn=worn, start_s=p[0, 0], end_s=p[-1, 0], samples=p.tobytes())
        for p in parts
    )
    job_enqueue("wellbeing.read_batches", patient_id=patient.id, delay_s=SETTLE_S)
    return len(samples)


def batches_read(*, patient: Patient) -> None:
    """The newest first, so that a backlog does not hold up what is happening now."""
    unread = MotionBatch.objects.filter(patient=patient, is_read=False).defer("samples")
    newest = unread.order_by("end_s").last()
    if newest is None:
        return
    same = {"patient": patient, "source": newest.source, "worn": newest.worn}
    due = list(unread.filter(**same, end_s__gt=newest.end_s - READ_AT_ONCE_S))
    start_s, end_s = min(batch.start_s for batch in due), newest.end_s
    around = MotionBatch.objects.filter(**same, end_s__gt=start_s - CONTEXT_S, start_s__lt=end_s + CONTEXT_S)
    # A batch that was sent twice counts once.
    distinct = dict.fromkeys(bytes(data) for data in around.order_by("start_s").values_list("samples", flat=True))
    samples = np.frombuffer(b"".join(distinct), "<f8").reshape(-1, 4)
    today = MotionDay.objects.filter(patient=patient, source=newest.source, day=moment(start_s).date())
    frame = today.values_list("frame", flat=True).first()
    motion_digest(
        patient=patient,
        motion=Motion(samples[:, 0], samples[:, 1:]),
        worn=newest.worn,
        source=newest.source,
        frame=frame and np.array(frame),
        between_s=(start_s - REVISED_S, end_s + REVISED_S),
    )
    MotionBatch.objects.filter(id__in=[batch.id for batch in due]).update(is_read=True)
    if unread.exists():
        job_enqueue("wellbeing.read_batches", patient_id=patient.id)


def batches_expire() -> None:
    MotionBatch.objects.filter(is_read=True, created_at__lt=timezone.now() - KEPT_FOR).delete()
