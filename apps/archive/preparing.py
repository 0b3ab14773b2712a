"""The archive that a carer asks for, which waits to be downloaded."""

from functools import partial
from tempfile import TemporaryFile
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from apps.archive.models import Export
from apps.core.jobs import job_enqueue
from apps.core.storage import patient_folder


@transaction.atomic
def export_request(*, patient_id: UUID) -> None:
    exports_delete(Export.objects.filter(patient=patient_id))
    job_enqueue("archive.export", patient_id=patient_id, key=str(Export.objects.create(patient_id=patient_id).id))


def export_make(*, export_id: str) -> None:
    from apps.archive.export import archive_write  # It imports nearly everything, which idle workers can do without.

    waiting = Export.objects.filter(id=export_id, file="")
    if not (export := waiting.first()):
        return

    def note(share: float) -> None:
        if int(share * 100) > export.percent:
            export.percent = int(share * 100)
            waiting.update(percent=export.percent)

    # Beside the data: the system's temporary folder may be small, or in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        archive_write(export.patient, file, note)
        size_bytes = file.tell()
        default_storage.delete(_stored_name(export))  # A crash may have left one.
        name = default_storage.save(_stored_name(export), File(file))
    if not waiting.update(file=name, size_bytes=size_bytes):
        default_storage.delete(name)


@transaction.atomic
def exports_discard(*, patient_id: UUID) -> None:
    """Something was deleted for good, and an archive would still hold it. One that is being made starts again."""
    exports = Export.objects.filter(patient=patient_id)
    if exports.filter(file="").exists():
        export_request(patient_id=patient_id)
    else:
        exports_delete(exports)


def exports_delete(exports: QuerySet[Export]) -> None:
    for export in exports:
        transaction.on_commit(partial(default_storage.delete, str(export.file) or _stored_name(export)))
        export.delete()


def _stored_name(export: Export) -> str:
    return f"{patient_folder(export.patient_id)}/exports/{export.id}.zip"
