from datetime import timedelta

from django.utils import timezone

from apps.core.jobs import JobKind
from apps.core.models import Job
from apps.ingestion.live.folders import folder_scan, folder_scan_soon
from apps.ingestion.live.inbox import inbox_file, inbox_file_soon
from apps.ingestion.live.watch import phones_watch
from apps.ingestion.models import Delivery, Device
from apps.patients.models import Patient

_FOLDERS = Device.objects.filter(kind=Device.Kind.FOLDER, revoked_at=None)


def file_live(job: Job) -> None:
    for patient in Patient.objects.filter(id=f"{job.patient_id}"):
        inbox_file(patient=patient)


def watch_devices(job: Job) -> None:
    phones_watch()
    forgotten = Delivery.objects.filter(created_at__lt=timezone.now() - timedelta(minutes=1))
    for patient_id in forgotten.values_list("patient_id", flat=True).distinct():
        inbox_file_soon(patient_id)  # whose job was lost with a restore, or given up
    for device in _FOLDERS.all():
        folder_scan_soon(device)


def scan_folder(job: Job) -> None:
    for device in _FOLDERS.filter(id=job.key):
        folder_scan(device=device)


JOBS = [
    JobKind("ingestion.file_live", file_live),
    JobKind("ingestion.watch_devices", watch_devices, every_s=30),
    JobKind("ingestion.scan_folder", scan_folder, queue="bulk"),
]
