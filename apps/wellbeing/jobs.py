from collections.abc import Callable
from typing import Any

from apps.core.jobs import JobKind
from apps.core.models import Job
from apps.patients.models import Consent, Patient, Purpose
from apps.wellbeing.battery import forecast_make
from apps.wellbeing.models import KnownWays, MotionUpload
from apps.wellbeing.sensors import batches_expire, batches_read
from apps.wellbeing.uploads import upload_read
from apps.wellbeing.walks import outings_check, walk_watch, watches_request


def _consenting(purpose: str) -> Any:
    return Consent.objects.filter(purpose=purpose, ended_at=None).values_list("patient_id", flat=True)


def _for_patient(service: Callable[..., None], purpose: str = "") -> Callable[[Job], None]:
    def handle(job: Job) -> None:
        patients = Patient.objects.filter(id=str(job.patient_id))
        for patient in patients.filter(id__in=_consenting(purpose)) if purpose else patients:
            service(patient=patient)

    return handle


def watch(job: Job) -> None:
    consenting = _consenting(Purpose.ROUTES)
    watches_request(patient_ids=consenting)
    KnownWays.objects.exclude(patient_id__in=consenting).delete()
    batches_expire()


def read_upload(job: Job) -> None:
    for upload in MotionUpload.objects.filter(id=job.key, state=MotionUpload.State.WAITING):
        upload_read(upload=upload)


JOBS = [
    JobKind("wellbeing.watch", watch, every_s=30),
    JobKind("wellbeing.watch_walk", _for_patient(walk_watch, Purpose.ROUTES)),
    JobKind("wellbeing.check_outings", _for_patient(outings_check, Purpose.ROUTES), queue="diary", lock="diary"),
    JobKind("wellbeing.read_batches", _for_patient(batches_read)),
    JobKind("wellbeing.read_upload", read_upload, queue="bulk"),
    JobKind("wellbeing.forecast_battery", _for_patient(forecast_make), queue="bulk"),
]
