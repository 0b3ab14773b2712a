"""Files on their way in. A large one comes in parts, so that a lost connection costs little."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import groupby
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.core.models import Job
from apps.core.storage import patient_folder
from apps.ingestion.models import Import, UploadPart
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.values import text
from apps.ingestion.readers.walk import is_clutter
from apps.ingestion.readers.windows import Joined
from apps.ingestion.report import Report
from apps.patients.models import Patient, User

ABANDONED_AFTER = timedelta(hours=6)


@dataclass(frozen=True)
class Part:
    number: int  # of the file within the import
    name: str  # with its folders, if a folder was chosen
    file_size: int
    offset: int
    content: File


def import_create(*, patient: Patient, files: Sequence[File], added_by: User | None = None) -> Import:
    """Stores whole files and queues their import."""
    if not files:
        raise AppError(_("Choose at least one file."))
    origin = Import.objects.create(patient=patient, added_by=added_by)
    try:
        parts_add(origin=origin, parts=[Part(n, file.name or "", file.size, 0, file) for n, file in enumerate(files)])
        import_start(origin=origin)
    except AppError:
        upload_discard(origin=origin)
        raise
    return origin


def parts_add(*, origin: Import, parts: Sequence[Part]) -> None:
    """A part that is sent again is stored once."""
    _check(origin, parts)
    present = set(origin.parts.filter(number__in=[part.number for part in parts]).values_list("number", "offset"))
    parts = list({key: part for part in parts if (key := (part.number, part.offset)) not in present}.values())
    rows = [
        UploadPart(
            patient_id=origin.patient_id,
            origin=origin,
            number=part.number,
            name=text(part.name, 1000) or "?",
            file_size=part.file_size,
            offset=part.offset,
            size=part.content.size,
            file=default_storage.save(f"{_folder(origin)}/{uuid.uuid4().hex}", part.content),
        )
        for part in parts
    ]
    with transaction.atomic():
        if Import.objects.filter(id=origin.id, state=Import.State.UPLOADING).update(active_at=timezone.now()):
            UploadPart.objects.bulk_create(rows, ignore_conflicts=True)
            return
    for row in rows:
        row.file.delete(save=False)
    raise AppError(_("This upload has ended. Add the files again."))


def _check(origin: Import, parts: Sequence[Part]) -> None:
    for part in parts:
        if part.file_size > limits.MAX_FILE_BYTES:
            raise AppError(
                _("%(name)s is larger than %(gb)s GB.") % {"name": part.name, "gb": limits.MAX_FILE_BYTES >> 30}
            )
        if part.number >= limits.MAX_ENTRIES:
            raise AppError(_("At most %(count)s files can be added at once.") % {"count": limits.MAX_ENTRIES})
        if min(part.number, part.offset) < 0 or part.offset + part.content.size > part.file_size:
            raise AppError(_("%(name)s changed while it was being sent. Add it again.") % {"name": part.name})
    size = (origin.parts.aggregate(size=Sum("size"))["size"] or 0) + sum(part.content.size for part in parts)
    if size > limits.MAX_UNPACKED_BYTES:
        raise AppError(_("At most %(gb)s GB can be added at once.") % {"gb": limits.MAX_UNPACKED_BYTES >> 30})


def _folder(origin: Import) -> str:
    return f"{patient_folder(origin.patient_id)}/uploads/{origin.id}"


def import_start(*, origin: Import) -> None:
    """Queues an upload whose parts have all arrived. Asking again changes nothing."""
    if origin.state != Import.State.UPLOADING:
        return
    entries = uploaded_entries(origin)
    if not entries:
        raise AppError(_("Choose at least one file."))
    chosen = list(dict.fromkeys(entry.name.partition("/")[0] for entry in entries))
    fields = {"state": Import.State.WAITING, "name": chosen[0][:255], "file_count": len(chosen)}
    with transaction.atomic():
        if Import.objects.filter(id=origin.id, state=Import.State.UPLOADING).update(**fields):
            job_enqueue("ingestion.import", patient_id=origin.patient_id, key=str(origin.id))
    origin.refresh_from_db()


def uploaded_entries(origin: Import) -> list[Entry]:
    entries = []
    rows = origin.parts.values_list("number", "name", "file_size", "offset", "size", "file", named=True)
    for _number, group in groupby(rows, key=lambda part: part.number):
        parts, received = list(group), 0
        for part in parts:
            received += part.size if part.offset == received else -1
        name, size = parts[0].name, parts[0].file_size
        if received != size:
            raise AppError(_("Only part of %(name)s arrived. Add it again.") % {"name": name})
        pieces: Any = [(part.size, partial(default_storage.open, part.file)) for part in parts]
        if "/" not in name or not is_clutter(name):
            entries.append(Entry(name, partial(Joined.of, pieces), size, inner_path=name if "/" in name else ""))
    return entries


def parts_delete(*, origin: Import) -> None:
    """An upload can hold what must never be kept, such as the words of messages. Files that a crash orphaned go too."""
    try:
        names = default_storage.listdir(_folder(origin))[1]
    except FileNotFoundError:
        names = []
    for name in names:
        default_storage.delete(f"{_folder(origin)}/{name}")
    default_storage.delete(_folder(origin))
    origin.parts.all().delete()


def upload_discard(*, origin: Import) -> None:
    parts_delete(origin=origin)
    origin.delete()


def imports_close_abandoned() -> None:
    """Uploads whose browser went away, and imports that nothing is running any more."""
    idle = Import.objects.filter(active_at__lt=timezone.now() - ABANDONED_AFTER)
    for origin in idle.filter(state=Import.State.UPLOADING):
        upload_discard(origin=origin)
    for origin in idle.filter(state__in=(Import.State.WAITING, Import.State.READING, Import.State.PICTURES)):
        if not Job.objects.filter(kind="ingestion.import", key=str(origin.id), given_up=False).exists():
            import_interrupt(origin=origin)


def import_interrupt(*, origin: Import) -> None:
    report = Report()
    report.problem(origin.name, messages.INTERRUPTED)
    parts_delete(origin=origin)
    Import.objects.filter(id=origin.id).update(state=Import.State.DONE, report=report.as_json())
