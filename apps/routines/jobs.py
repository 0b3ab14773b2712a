from apps.core.jobs import JobKind
from apps.core.models import Job
from apps.patients.models import Patient
from apps.routines.finding import routines_find


def find(job: Job) -> None:
    if job.patient_id and (patient := Patient.objects.filter(id=job.patient_id).first()):
        routines_find(patient=patient)


JOBS = [JobKind("routines.find", find, queue="diary", lock="diary")]
