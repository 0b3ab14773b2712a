from datetime import timedelta

from django.utils import timezone

from apps.core.jobs import JobKind, jobs_spread
from apps.core.models import Job
from apps.events.models import Event
from apps.patients.models import Patient
from apps.routines.finding import routines_find
from apps.routines.models import Routine

WATCH_EVERY = timedelta(hours=6)


def find(job: Job) -> None:
    if job.patient_id and (patient := Patient.objects.filter(id=job.patient_id).first()):
        routines_find(patient=patient)


def watch(job: Job) -> None:
    """Someone who stops going out makes no new event, so nothing else would notice their routines being missed."""
    since, with_routines = timezone.now() - WATCH_EVERY, Routine.objects.current().values("patient")
    staying = Event.objects.filter(patient__in=with_routines, is_ongoing=True, start__lt=since, end__gt=since)
    jobs_spread("routines.find", staying.values_list("patient", flat=True))


JOBS = [
    JobKind("routines.find", find, queue="diary", lock="diary"),
    JobKind("routines.watch", watch, every_s=int(WATCH_EVERY.total_seconds())),
]
