from apps.core.jobs import JobKind
from apps.core.models import Job
from apps.events.gazetteer.lookups import look_up_if_wanted, look_up_next
from apps.events.gazetteer.maps import extract_read
from apps.events.gazetteer.naming import places_suggest
from apps.events.models import Extract
from apps.patients.models import Patient


def name_places(job: Job) -> None:
    for patient in Patient.objects.filter(id=f"{job.patient_id}"):
        places_suggest(patient=patient)


def read_extract(job: Job) -> None:
    for extract in Extract.objects.filter(id=job.key).exclude(file=""):
        extract_read(extract=extract)


JOBS = [
    JobKind("events.name_places", name_places, queue="diary", lock="diary"),
    JobKind("events.read_extract", read_extract, queue="bulk"),
    JobKind("events.look_up", lambda job: look_up_next(), queue="bulk"),
    JobKind("events.watch_look_ups", lambda job: look_up_if_wanted(), every_s=120),
]
