from django.db.models import Q

from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.patients.models import Patient
from apps.questions.asking import asks_plan
from apps.questions.gaps import questions_make


def ask(job: Job) -> None:
    if patient := Patient.objects.filter(Q(id=job.patient_id)).first():
        questions_make(patient=patient)
        asks_plan(patient=patient)


def ask_again(job: Job) -> None:
    """Budgets renew and questions expire without any new data."""
    for patient_id in Patient.objects.values_list("id", flat=True):
        job_enqueue("questions.ask", patient_id=patient_id)


JOBS = [JobKind("questions.ask", ask, queue="diary"), JobKind("questions.ask_again", ask_again, every_s=3600)]
