from datetime import timedelta
from uuid import UUID

from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.utils import timezone

from apps.archive import erasure, preparing, schedule
from apps.archive.models import Export, Transfer
from apps.archive.retention import fixes_expire
from apps.archive.transfer import archive_import
from apps.core.errors import AppError
from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.patients.models import Invitation, Patient

EXPORT_KEPT_FOR = timedelta(days=7)


def discard_exports(job: Job) -> None:
    if job.patient_id:
        preparing.exports_discard(patient_id=job.patient_id)


def take_in_archive(job: Job) -> None:
    if not (transfer := Transfer.objects.filter(id=job.key, problem="").first()):
        return
    try:
        with transfer.file.open("rb") as file:
            archive_import(file, carer=transfer.carer)
    except AppError as error:
        Transfer.objects.filter(id=transfer.id).update(problem=str(error), file="")
    else:
        Transfer.objects.filter(id=transfer.id).delete()
    default_storage.delete(str(transfer.file))


def tidy(job: Job) -> None:
    now = timezone.now()
    for patient_id in Patient.objects.exclude(keep_fixes_days=None).values_list("id", flat=True):
        job_enqueue("archive.expire_fixes", patient_id=patient_id)
    preparing.exports_delete(Export.objects.filter(created_at__lt=now - EXPORT_KEPT_FOR))
    Transfer.objects.filter(created_at__lt=now - timedelta(days=1)).exclude(problem="").delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()


def back_up_now(job: Job) -> None:
    schedule.backup_make("on-request")
    schedule.backups_prune()


def expire_fixes(job: Job) -> None:
    if job.patient_id:
        fixes_expire(patient_id=job.patient_id)


JOBS = [
    JobKind("archive.back_up", lambda job: schedule.backup_if_due(), queue="bulk", every_s=3600),
    JobKind("archive.back_up_now", back_up_now, queue="bulk", lock="archive.back_up"),
    JobKind("archive.tidy", tidy, queue="bulk", every_s=3600),
    JobKind("archive.expire_fixes", expire_fixes, queue="diary", lock="diary"),
    JobKind("archive.export", lambda job: preparing.export_make(export_id=job.key), queue="bulk"),
    JobKind("archive.discard_exports", discard_exports),
    JobKind("archive.take_in", take_in_archive, queue="bulk"),
    JobKind("archive.erase_files", lambda job: erasure.patient_files_erase(UUID(job.key)), queue="bulk"),
]
