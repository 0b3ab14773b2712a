from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.events.detection.learning import detection_learn
from apps.events.detection.run import changes_detect, places_detect
from apps.patients.models import Patient

# A carer decides several events in a row, and the list should not shift under them after each.
LEARN_AFTER_S = 55


def detect(job: Job) -> bool:
    patient = Patient.objects.filter(id=job.patient_id).first()
    return patient is not None and changes_detect(patient=patient, after_crash=job.attempts > 1)


def follow_claims(job: Job) -> bool:
    patient = Patient.objects.filter(id=job.patient_id).first()
    if patient is None:
        return False
    if places_detect(patient=patient, after_crash=job.attempts > 1):
        job_enqueue("events.name_places", patient_id=patient.id)
    job_enqueue("events.learn", patient_id=patient.id, delay_s=LEARN_AFTER_S)
    return True


def learn(job: Job) -> None:
    if patient := Patient.objects.filter(id=job.patient_id).first():
        detection_learn(patient=patient)


JOBS = [
    JobKind("events.detect", detect, queue="bulk", lock="diary"),
    JobKind("events.follow_claims", follow_claims, queue="bulk", lock="diary"),
    JobKind("events.learn", learn, queue="bulk", lock="diary"),
]
