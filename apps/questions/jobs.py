from django.db.models import Q

from apps.core.jobs import JobKind, jobs_spread
from apps.core.models import Job
from apps.patients.models import Patient
from apps.questions.asking import asks_plan
from apps.questions.fingerprint import diary_fingerprint
from apps.questions.gaps import questions_make
from apps.questions.models import Survey


def ask(job: Job) -> bool:
    """As a stage of the pipeline it follows the diary. Whoever changes anything else gives the key "all"."""
    patient = Patient.objects.filter(Q(id=job.patient_id)).first()
    if patient is None:
        return False
    fingerprint = diary_fingerprint(patient)
    if job.key != "all" and Survey.objects.filter(patient=patient, fingerprint=fingerprint).exists():
        return False
    questions_make(patient=patient)
    asks_plan(patient=patient)
    Survey.objects.update_or_create(patient=patient, defaults={"fingerprint": fingerprint})
    return True


def ask_again(job: Job) -> None:
    """Budgets renew and questions expire without any new data."""
    jobs_spread("questions.ask", Patient.objects.values_list("id", flat=True), key="all")


JOBS = [JobKind("questions.ask", ask, queue="diary"), JobKind("questions.ask_again", ask_again, every_s=3600)]
