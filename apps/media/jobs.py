import time
from contextlib import suppress

from apps.core.errors import AppError
from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from apps.media.copies import SIZES_OF_KIND, copy_ensure
from apps.media.models import Media, Size

# It then goes to the back of the queue, so that a large library never holds up the diary.
TURN_S = 2


def prepare(job: Job) -> None:
    """Newest first, as carers look. A photo's large copy is made when someone first opens it."""
    waiting = Media.objects.filter(patient__in=[job.patient_id], is_prepared=False)
    ends = time.monotonic() + TURN_S
    for media in waiting.order_by("-start")[:300]:
        for size in (size for size in SIZES_OF_KIND[media.kind] if size != Size.LARGE):
            with suppress(AppError):  # One undecodable file must not stop the rest.
                copy_ensure(media, size)
        waiting.filter(id=media.id, rotation=media.rotation).update(is_prepared=True)
        if time.monotonic() > ends:
            break
    if waiting.exists():
        job_enqueue(job.kind, patient_id=job.patient_id)


JOBS = [JobKind("media.prepare", prepare, queue="bulk")]
