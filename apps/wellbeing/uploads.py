"""Recordings that a carer uploads."""

from datetime import datetime
from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.limits import MAX_TABLE_BYTES
from apps.patients.consent import consent_require
from apps.patients.models import Patient, Purpose
from apps.wellbeing.activity_days import days_summarise
from apps.wellbeing.models import ActivityDay, MotionBatch, MotionDay, MotionUpload, PossibleFall
from apps.wellbeing.motion import in_unix_time, keepable, motion_digest, motion_purposes
from apps.wellbeing.readers.recording import entry_recording

State = MotionUpload.State


def upload_add(*, patient: Patient, file: Any, worn: str, start: datetime | None = None) -> MotionUpload:
    if not motion_purposes(patient):
        consent_require(patient, Purpose.ACTIVITY)
    if file.size > MAX_TABLE_BYTES:
        raise AppError(_("A recording may be at most %(size)s MB.") % {"size": MAX_TABLE_BYTES >> 20})
    upload = MotionUpload(patient=patient, name=file.name[-200:], worn=worn)
    upload.file.save("recording", file, save=False)
    upload_queue(upload=upload, start=start)
    return upload


@transaction.atomic
def upload_queue(*, upload: MotionUpload, start: datetime | None) -> None:
    upload.state, upload.start = State.WAITING, start
    upload.save()
    job_enqueue("wellbeing.read_upload", patient_id=upload.patient_id, key=str(upload.id))


def upload_read(*, upload: MotionUpload) -> None:
    row, name = MotionUpload.objects.filter(id=upload.id), str(upload.file.name)
    try:
        with translation.override(upload.patient.language):
            outcome = _read(upload, Entry(upload.name, partial(default_storage.open, name), upload.file.size))
    except AppError as error:
        outcome = {"state": State.FAILED, "problem": str(error)}
    if outcome["state"] == State.NEEDS_START:
        row.update(**outcome)
    else:
        row.update(**outcome, file="")
        default_storage.delete(name)


def _read(upload: MotionUpload, entry: Entry) -> dict[str, Any]:
    patient, recording = upload.patient, entry_recording(entry)
    if recording.clock == "elapsed" and upload.start is None:
        return {"state": State.NEEDS_START}
    motion = keepable(patient, in_unix_time(patient, recording, upload.start))
    if not len(motion.time_s):
        raise AppError(_("It was recorded during a pause, or consent has been withdrawn, so nothing was kept."))
    kept_s = motion_digest(
        patient=patient, motion=motion, worn=upload.worn, source=f"upload:{upload.id}", upload=upload
    )
    skipped_rows = recording.skipped_rows + len(recording.motion.time_s) - len(motion.time_s)
    return {"state": State.DONE, "kept_s": kept_s, "skipped_rows": skipped_rows, "lost_packets": recording.lost_packets}


@transaction.atomic
def upload_delete(*, upload: MotionUpload) -> None:
    """Takes back what only this recording brought."""
    days = list(upload.days.values_list("day", flat=True))
    if upload.file.name:
        transaction.on_commit(partial(default_storage.delete, upload.file.name))
    upload.delete()
    days_summarise(patient=upload.patient, utc_days=days)
    job_enqueue("archive.discard_exports", patient_id=upload.patient_id)


@transaction.atomic
def motion_erase(*, patient: Patient) -> None:
    for model in (MotionBatch, MotionDay, PossibleFall, ActivityDay):
        model.objects.filter(patient=patient).delete()
    for upload in MotionUpload.objects.filter(patient=patient):
        upload_delete(upload=upload)
    job_enqueue("archive.discard_exports", patient_id=patient.id)
