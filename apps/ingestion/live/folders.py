"""Watches a folder that a sync app fills with a camera roll. Its files are only ever read."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.ingestion.live.arrivals import file_receive
from apps.ingestion.models import Arrival, Device
from apps.media.algorithms.formats import HEAD_BYTES, sniff
from apps.patients.models import Patient

SETTLED_S = 15  # A file that changed more recently may still be on its way.
TURN_S = 10
MAX_DEPTH = 12


def _checked(path: str, patient: Patient) -> Path:
    """No watched folder may reach another patient's pictures, whether stored here or watched for them."""
    try:
        folder = Path(path).resolve(strict=True)
        os.scandir(folder).close()
    except (OSError, ValueError, RuntimeError) as error:
        raise AppError(_("That folder does not exist on this computer, or cannot be read.")) from error
    others = Device.objects.filter(kind=Device.Kind.FOLDER, revoked_at=None).exclude(patient=patient)
    for other in (settings.MEDIA_ROOT, settings.BACKUP_DIR, *others.values_list("folder", flat=True)):
        taken = Path(f"{other}").resolve()
        if folder.is_relative_to(taken) or taken.is_relative_to(folder):
            raise AppError(_("That folder holds RememberMe’s own files or someone else’s photos. Choose another."))
    return folder


@transaction.atomic
def folder_add(*, patient: Patient, path: str) -> Device:
    if not Path(path).is_absolute():
        raise AppError(_("Give the folder’s full path, such as /srv/camera."))
    folder = f"{_checked(path, patient)}"
    device, _created = Device.objects.get_or_create(
        patient=patient, kind=Device.Kind.FOLDER, folder=folder, revoked_at=None
    )
    folder_scan_soon(device)
    return device


def folder_scan_soon(device: Device) -> None:
    job_enqueue("ingestion.scan_folder", patient_id=device.patient_id, key=f"{device.id}")


def folder_scan(*, device: Device) -> None:
    """Takes what is new, for one turn, and asks for another if more is left."""
    row = Device.objects.filter(id=device.id)
    try:
        folder = _checked(device.folder, device.patient)
    except AppError:
        row.update(problem=Device.Problem.NO_FOLDER)
        return None
    row.exclude(problem="").update(problem="")
    known, ends = set(Arrival.objects.filter(device=device).values_list("key", flat=True)), 0.0
    for path, stat in _settled_files(folder):
        key = hashlib.sha256(os.fsencode(f"{path}:{stat.st_size}:{stat.st_mtime_ns}")).hexdigest()
        if key in known:
            continue
        ends = ends or time.monotonic() + TURN_S
        if time.monotonic() > ends:
            return folder_scan_soon(device)
        with suppress(FileNotFoundError, PermissionError), path.open("rb") as file:
            if sniff(file.read(HEAD_BYTES)):
                file.seek(0)
                file_receive(device=device, file=file, name=path.name, key=key)
            else:
                Arrival.objects.create(patient=device.patient, device=device, key=key)  # so as not to open it again
    return None


def _settled_files(folder: Path, depth: int = 0) -> Iterator[tuple[Path, os.stat_result]]:
    """Leaves out links, and the hidden and half-copied files that sync apps keep."""
    with suppress(FileNotFoundError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith((".", "~", "@eaDir")) or entry.name.endswith((".tmp", ".part", ".partial")):
                continue
            if entry.is_dir(follow_symlinks=False) and depth < MAX_DEPTH:
                yield from _settled_files(Path(entry), depth + 1)
            elif entry.is_file(follow_symlinks=False):
                stat = entry.stat()
                # Sync apps copy the old modification time; the status time tells when the file came.
                if time.time() - stat.st_ctime >= SETTLED_S:
                    yield Path(entry), stat
