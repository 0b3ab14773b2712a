from django.core.files.base import ContentFile

from apps.archive.models import Export
from apps.core.models import Job
from apps.core.storage import patient_folder


def plant(patient):
    export = Export(patient=patient)
    export.file.save(f"{patient_folder(patient.id)}/exports/planted.zip", ContentFile(b"planted"))
    job = Job.objects.create(kind="planted.failure", patient_id=patient.id, error="ValueError", given_up=True)
    return {"export_id": export.id, "job_id": job.id}
