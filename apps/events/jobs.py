from collections.abc import Callable

from django.db.models import Q
from django.utils import timezone

from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.events.detection.learning import detection_learn
from apps.events.detection.run import changes_detect, everything_redetect, places_detect
from apps.events.gazetteer import jobs as gazetteer
from apps.events.models import Event
from apps.patients.models import Patient

# A carer decides several events in a row, and the list should not shift under them after each.
LEARN_AFTER_S = 55
CHECKS = ("wellbeing.check_outings", "events.name_places")


def of_patient(handler: Callable[[Job, Patient], bool | None]) -> Callable[[Job], bool | None]:
    """The patient may have been erased since the job was queued."""

    def run(job: Job) -> bool | None:
        patient = Patient.objects.filter(id=job.patient_id).first() if job.patient_id else None
        return handler(job, patient) if patient else False

    return run


@of_patient
def detect(job: Job, patient: Patient) -> bool:
    # The key "all" is sent when the home or the time zone has changed.
    if job.key == "all":
        everything_redetect(patient=patient)
    news = changes_detect(patient=patient, thorough=job.attempts > 1 or job.key == "all")
    return news or Event.objects.filter(patient=patient, is_screened=False).exists()


@of_patient
def screen(job: Job, patient: Patient) -> None:
    # A check that is still owed has not seen the latest events, and leads here again.
    owed = Job.objects.filter(patient_id=patient.id, kind__in=CHECKS)
    if not owed.filter(Q(due_at__lte=timezone.now()) | Q(attempts__gt=0)).exists():
        Event.objects.filter(patient=patient, is_screened=False).update(is_screened=True)


@of_patient
def follow_claims(job: Job, patient: Patient) -> None:
    if places_detect(patient=patient, thorough=job.attempts > 1):
        job_enqueue("events.detect", patient_id=patient.id)  # Its later stages screen what has changed.
    job_enqueue("events.learn", patient_id=patient.id, delay_s=LEARN_AFTER_S)


@of_patient
def learn(job: Job, patient: Patient) -> None:
    detection_learn(patient=patient)


JOBS = [
    JobKind("events.detect", detect, queue="diary", lock="diary"),
    JobKind("events.screen", screen, queue="diary", lock="diary"),
    JobKind("events.follow_claims", follow_claims, queue="diary", lock="diary"),
    JobKind("events.learn", learn, queue="diary", lock="diary"),
    *gazetteer.JOBS,
]
