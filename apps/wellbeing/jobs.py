from collections.abc import Callable

from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.patients.consent import has_consent
from apps.patients.models import Consent, Patient, Purpose
from apps.wellbeing.battery import forecast_make
from apps.wellbeing.models import KnownWays, MotionUpload
from apps.wellbeing.sensors import batches_expire, batches_read
from apps.wellbeing.uploads import upload_read
from apps.wellbeing.walks import outings_check, walk_watch


def _for_patient(service: Callable[..., None], purpose: str = "") -> Callable[[Job], None]:
    def handle(job: Job) -> None:
        for patient in Patient.objects.filter(id=str(job.patient_id)):
            if not purpose or has_consent(patient, purpose):
                service(patient=patient)

    return handle


def watch(job: Job) -> None:
    """One job for each person, so that other quick work can run in between."""
    consented = Consent.objects.filter(purpose=Purpose.ROUTES, ended_at=None).values_list("patient_id", flat=True)
    for patient_id in consented:
        job_enqueue("wellbeing.watch_walk", patient_id=patient_id)
    KnownWays.objects.exclude(patient_id__in=consented).delete()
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
