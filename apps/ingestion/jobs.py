from apps.core.jobs import JobKind
from apps.core.models import Job
from apps.ingestion.calendars import calendar_refresh, calendars_queue_due
from apps.ingestion.importing import import_run
from apps.ingestion.live import jobs as live
from apps.ingestion.models import Calendar, Import
from apps.ingestion.take_back import take_back_finish
from apps.ingestion.uploads import import_interrupt, imports_close_abandoned, parts_delete, uploaded_entries


def run_import(job: Job) -> bool:
    origin = Import.objects.filter(id=job.key).first()
    if origin is None:
        return False
    if origin.is_busy and origin.state != Import.State.TAKING_BACK:
        if chosen := uploaded_entries(origin):
            import_run(origin=origin, chosen=chosen)
        else:  # It came back from a backup, which leaves uploads out.
            import_interrupt(origin=origin)
    parts_delete(origin=origin)
    return True


def take_back(job: Job) -> None:
    for origin in Import.objects.filter(id=job.key):
        take_back_finish(origin=origin)


def refresh_calendar(job: Job) -> None:
    for calendar in Calendar.objects.filter(id=job.key):
        calendar_refresh(calendar=calendar)


def look_around(job: Job) -> None:
    imports_close_abandoned()
    calendars_queue_due()


JOBS = [
    *live.JOBS,
    JobKind("ingestion.import", run_import, queue="bulk", lock="import"),
    JobKind("ingestion.take_back", take_back, queue="bulk", lock="import"),
    JobKind("ingestion.refresh_calendar", refresh_calendar, queue="bulk", lock="import"),
    JobKind("ingestion.look_around", look_around, every_s=900),
]
